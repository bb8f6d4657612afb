import type { CollectResult, ItemSnapshot } from '@freshet/client';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { Directory } from '../feeds/directory.ts';
import type { Route } from '../state/route.ts';
import { useKeys } from '../state/use-keys.ts';
import { Icon } from '../ui/icon.tsx';
import { Problem } from '../ui/problem.tsx';
import { useOnScreen } from '../ui/use-on-screen.ts';
import { counted } from '../words.ts';
import { ArticleSheet } from './article.tsx';
import { Cards, focusCard, stepFocus } from './cards.tsx';
import { Empty, ShowOlder } from './empty.tsx';
import { Heading } from './heading.tsx';
import { selectItems } from './select.ts';
import { useHeldBack } from './use-held-back.ts';
import { useListing } from './use-listing.ts';

/** Cards are added to the page this many at a time, as the user nears the end. */
const CARDS_PER_STEP = 48;

interface Props {
  route: Route;
  snapshot: ItemSnapshot;
  directory: Directory | undefined;
  collected: CollectResult | undefined;
  now: number;
  version: string;
  isUncovered: boolean;
  onChanged(): void;
  onOpen(panel: 'add' | 'feeds'): void;
}

/** The cards of one selection. It is mounted anew for each, and so starts at the top. */
export function Timeline({
  route,
  snapshot,
  directory,
  collected,
  now,
  version,
  isUncovered,
  onChanged,
  onOpen,
}: Props) {
  const [wanted, setWanted] = useState(CARDS_PER_STEP);
  const listing = useListing(route, version, wanted);
  const feeds = directory?.feeds ?? [];
  const selected = selectItems({ route, snapshot, listed: listing.items, feeds, now });
  const { steady, heldBack } = useHeldBack(selected.items);
  const items = steady.slice(0, wanted);
  const hasMore = steady.length > wanted || Boolean(listing.nextPageToken);
  const hasOlder = !route.older && (selected.hasOlder || Boolean(listing.olderItemsHidden));
  const isOffline = snapshot.status === 'offline';
  const isSettled = listing.items !== undefined || isOffline;
  const feed = feeds.find(({ id }) => id === route.feed);
  const isCaughtUp = Math.max(listing.items?.length ?? 0, steady.length) >= wanted;

  useEffect(() => void scrollTo(0, 0), []);

  // The focus returns to the card that was read last, which j and k may have changed.
  const lastRead = useRef('');
  useEffect(() => {
    if (!route.item) focusCard(lastRead.current);
    lastRead.current = route.item;
  }, [route.item]);
  useKeys({ j: () => stepFocus(1), k: () => stepFocus(-1) }, isUncovered);

  const title = route.feed ? (feed?.title ?? items[0]?.feedTitle ?? 'Feed') : route.channel || 'All items';
  return (
    <main class="timeline" tabIndex={-1}>
      <Heading {...{ title, route, isUncovered, onChanged }} status={snapshot.status} />
      {!isOffline && <Problem error={snapshot.error ?? listing.error} />}
      {heldBack > 0 && (
        <button type="button" class="button primary arrivals" onClick={() => scrollTo(0, 0)}>
          <Icon name="up" /> {counted(heldBack, 'new item')}
        </button>
      )}
      <Cards items={items} route={route} now={now} />
      {items.length === 0 && isSettled && (
        <Empty {...{ route, directory, feed, collected, hasOlder, isOffline, onChanged, onOpen }} />
      )}
      <div class="end">
        {hasMore && isCaughtUp && <Tripwire key={wanted} onNear={() => setWanted(wanted + CARDS_PER_STEP)} />}
        {items.length > 0 && !hasMore && hasOlder && <ShowOlder />}
      </div>
      {route.item && <ArticleSheet itemId={route.item} items={steady} />}
    </main>
  );
}

/** Reports when the user nears it. Each step gets a new one, so that an old sighting never asks for more. */
function Tripwire({ onNear }: { onNear(): void }) {
  const wire = useRef<HTMLDivElement>(null);
  const isNear = useOnScreen(wire, '800px');
  useEffect(() => void (isNear && onNear()), [isNear]);
  return <div ref={wire} />;
}
