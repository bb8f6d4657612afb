import type { FeedItem, ItemStore } from '@freshet/client';
import type { Session } from '../state/session.ts';
import { toast, toastFailure } from '../ui/toast.tsx';

/** Marks a card read or unread, and gives the ids that changed. A story's card stands for all of its sources. */
export async function setRead(
  { freshet, views, directory }: Session,
  item: FeedItem,
  read: boolean,
): Promise<string[]> {
  const others: string[] = [];
  await views.updateItems([item.id], { read });
  if (item.storySize > 1) {
    for await (const { id } of freshet.items({ storyId: item.storyId, read: !read })) others.push(id);
    await views.updateItems(others, { read });
  }
  directory.refreshSoon();
  return [item.id, ...others];
}

function offerUndo({ views, directory }: Session, text: string, itemIds: string[], read: boolean): void {
  toast(text, () => views.updateItems(itemIds, { read }).then(directory.refresh));
}

export function toggleRead(session: Session, item: FeedItem): void {
  setRead(session, item, !item.read).then(
    (itemIds) => offerUndo(session, `Marked as ${item.read ? 'unread' : 'read'}.`, itemIds, item.read),
    toastFailure,
  );
}

export function toggleSaved({ views }: Session, item: FeedItem): void {
  views.updateItems([item.id], { saved: !item.saved }).catch(toastFailure);
}

export function markAllRead(session: Session, view: ItemStore): void {
  view.markAllRead().then((itemIds) => {
    if (itemIds.length > 0) offerUndo(session, 'Marked all as read.', itemIds, false);
    void session.directory.refresh();
  }, toastFailure);
}
