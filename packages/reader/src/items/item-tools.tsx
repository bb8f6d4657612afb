import type { FeedItem, ItemStore } from '@freshet/client';
import { episodeOf } from '../player/episode.ts';
import { usePlayer } from '../player/player.tsx';
import { useKeys } from '../state/hooks.ts';
import { Link } from '../state/route.tsx';
import { type Session, useCanChange, useSession } from '../state/session.ts';
import { Icon, IconButton } from '../ui/icon.tsx';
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
const toggleRead = (session: Session, item: FeedItem): void => markWithUndo(session, [item.id], !item.read);

/** A story's card counts as saved when any of its sources is. */
const isSaved = (item: FeedItem) => item.saved || item.savedStoryItemIds.length > 0;

function toggleSaved({ views }: Session, item: FeedItem): void {
  views.updateItems([item.id, ...item.savedStoryItemIds], { saved: !isSaved(item) }).catch(toastFailure);
}

/** `heldBack` are the arrivals that the reader has not been shown. */
export function markAllRead(session: Session, view: ItemStore, heldBack: readonly FeedItem[]): void {
  view.markAllRead({ except: heldBack.map(({ id }) => id) }).then((itemIds) => {
    if (itemIds.length > 0) toast('Marked all as read.', () => setRead(session, itemIds, false));
    void session.directory.refresh();
  }, toastFailure);
}

/** The buttons that mark and save an item. */
export function ItemTools({ item }: { item: FeedItem }) {
  const session = useSession();
  if (!useCanChange()) return null;
  return (
    <>
      <IconButton
        name={item.read ? 'dot' : 'check'}
        label={`Mark as ${item.read ? 'unread' : 'read'}`}
        onClick={() => toggleRead(session, item)}
      />
      <IconButton name="bookmark" label="Save" isPressed={isSaved(item)} onClick={() => toggleSaved(session, item)} />
    </>
  );
}

/** The keys that mark, save and play whichever item `current` gives. */
export function useItemKeys(current: () => FeedItem | undefined, isEnabled = true): void {
  const session = useSession();
  const canChange = useCanChange();
  const player = usePlayer();
  const onItem = (change: typeof toggleRead) => () => {
    const item = current();
    if (item && canChange) change(session, item);
  };
  function play() {
    const item = current();
    player.toggle(item && episodeOf(item));
  }
  useKeys({ m: onItem(toggleRead), s: onItem(toggleSaved), p: play }, isEnabled);
}

/** Opens all the reports of an item's story, if there are several. */
export function SourcesLink({ item }: { item: FeedItem }) {
  if (item.storySize < 2) return null;
  return (
    <Link class="chip" to={{ story: item.storyId }}>
      <Icon name="layers" />
      {item.storySize} sources
    </Link>
  );
}
