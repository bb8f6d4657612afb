import { type FeedItem, timeOf } from '@freshet/client';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { ItemTools, setRead, useItemKeys } from '../items/item-tools.tsx';
import { PlayerBar } from '../player/player.tsx';
import { useKeys, useStore } from '../state/hooks.ts';
import { openItem } from '../state/route.tsx';
import { useCanChange, useSession } from '../state/session.ts';
import { Dialog } from '../ui/dialog.tsx';
import { IconButton } from '../ui/icon.tsx';
import { Article } from './article.tsx';

/** More of the list is asked for when this few items are left, so that stepping never has to wait. */
const LOOK_AHEAD = 20;

interface Props {
  itemId: string;
  items: readonly FeedItem[];
  isOldestFirst: boolean;
  onNearEnd(): unknown;
}

/** The article of one item, in a sheet that steps through the list under it. */
export function ArticleSheet({ itemId, items, isOldestFirst, onNearEnd }: Props) {
  const session = useSession();
  const canChange = useCanChange();
  const item = useItem(itemId, items);
  const { before, after } = around(item, items, isOldestFirst);
  const opener = (other: FeedItem | undefined) => other && (() => openItem(other.id));
  const [previous, next] = [opener(before.at(-1)), opener(after[0])];
  useKeys({ j: next, k: previous });
  // Here the tools are for the report that is shown, and not for its whole story.
  const report = item && { ...item, savedStoryItemIds: [] };
  useItemKeys(() => report);

  const isNearEnd = item !== undefined && after.length < LOOK_AHEAD;
  useLayoutEffect(() => void (isNearEnd && onNearEnd()), [isNearEnd, itemId]);
  useLayoutEffect(() => {
    // Nobody asked for this, so it fails quietly: the card stays unread.
    if (item && !item.read && canChange) setRead(session, [item.id], true).catch(() => undefined);
  }, [item?.id, canChange]);

  const tools = (
    <>
      {report && <ItemTools item={report} />}
      <IconButton name="up" label="Previous item" onClick={previous} />
      <IconButton name="down" label="Next item" onClick={next} />
    </>
  );
  return (
    <Dialog title={item?.feedTitle || 'Article'} kind="sheet" tools={tools} footer={<PlayerBar />}>
      <Article key={itemId} itemId={itemId} item={item} />
    </Dialog>
  );
}

/** A link may name an item that is not in the list, and an open item may leave it. It then gets a view of its own. */
function useItem(itemId: string, items: readonly FeedItem[]): FeedItem | undefined {
  const { views } = useSession();
  const listed = items.find(({ id }) => id === itemId);
  const alone = useStore(listed ? undefined : views.view({ itemIds: [itemId] }));
  const last = useRef<FeedItem | undefined>(undefined);
  last.current = listed ?? alone?.items[0] ?? (last.current?.id === itemId ? last.current : undefined);
  return last.current;
}

/** The list on either side of an item, or of where it would be. */
function around(item: FeedItem | undefined, items: readonly FeedItem[], isOldestFirst: boolean) {
  if (!item) return { before: [], after: [] };
  const index = items.findIndex(({ id }) => id === item.id);
  if (index >= 0) return { before: items.slice(0, index), after: items.slice(index + 1) };
  const isBefore = (other: FeedItem) => timeOf(other) > timeOf(item) !== isOldestFirst;
  return { before: items.filter(isBefore), after: items.filter((other) => !isBefore(other)) };
}
