import type { FeedItem, ItemStore } from '@freshet/client';
import type { Session } from '../state/session.ts';
import { toast, toastFailure } from '../ui/toast.tsx';

export function setRead({ views, directory }: Session, itemIds: string[], read: boolean): Promise<void> {
  return views.updateItems(itemIds, { read }).then(() => directory.refreshSoon());
}

/** Marks items at the reader's own request, which can be undone at once, before the server has answered. */
export function markWithUndo(session: Session, itemIds: string[], read: boolean): void {
  toast(`Marked as ${read ? 'read' : 'unread'}.`, () => setRead(session, itemIds, !read));
  setRead(session, itemIds, read).catch(toastFailure);
}

/** A story's card shows one headline, so it marks one item. */
export const toggleRead = (session: Session, item: FeedItem): void => markWithUndo(session, [item.id], !item.read);

export function toggleSaved({ views }: Session, item: FeedItem): void {
  views.updateItems([item.id], { saved: !item.saved }).catch(toastFailure);
}

export function markAllRead(session: Session, view: ItemStore): void {
  view.markAllRead().then((itemIds) => {
    if (itemIds.length > 0) toast('Marked all as read.', () => setRead(session, itemIds, false));
    void session.directory.refresh();
  }, toastFailure);
}
