import type { FeedItem } from '@freshet/client';
import { usePlayer } from '../player/context.ts';
import { episodeOf } from '../player/episode.ts';
import { useCanChange, useSession } from '../state/context.ts';
import { Link } from '../state/link.tsx';
import { Icon, IconButton } from '../ui/icon.tsx';
import { useKeys } from '../ui/use-keys.ts';
import { toggleRead, toggleSaved } from './marking.ts';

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
      <IconButton name="bookmark" label="Save" isPressed={item.saved} onClick={() => toggleSaved(session, item)} />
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
