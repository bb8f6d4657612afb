import { counted } from '@freshet/base/text';
import type { ViewSelection } from '@freshet/client';
import type { ComponentChildren } from 'preact';
import { useEffect, useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import { ArticleSheet } from '../article/article-sheet.tsx';
import { FeedNotes } from '../feeds/health.tsx';
import { useItemKeys } from '../items/item-tools.tsx';
import { useKeys, useNow, useOnScreen, useStore } from '../state/hooks.ts';
import { focusCard, focusedItemId, stepFocus } from '../state/place.ts';
import { isCovered, type Route, showsKept } from '../state/route.tsx';
import { useSession } from '../state/session.ts';
import { Icon } from '../ui/icon.tsx';
import { startOfDay } from '../words/format.ts';
import { Card } from './card.tsx';
import { Empty } from './empty.tsx';
import { Heading } from './heading.tsx';
import { ImageFinder } from './picture.tsx';
import { useHeldBack, usePlace } from './scrolling.ts';
import { ShowOlder, ViewOptions } from './view-options.tsx';

/** The items that a route stands for. */
function selectionOf(route: Route): ViewSelection {
  const { channel, feed, story, label, query, show, older, order, from, to } = route;
  return {
    channel,
    feedLinkIds: feed ? [feed] : [],
    storyId: story,
    label,
    query,
    sinceMs: startOfDay(from),
    untilMs: startOfDay(to, 1),
    byRelevance: order === 'best' && query !== '',
    includeSnippet: query !== '',
    read: show === 'unread' ? false : undefined,
    saved: show === 'saved' ? true : undefined,
    noted: show === 'noted',
    maxAgeMs: older ? Infinity : undefined,
    oldestFirst: order === 'oldest',
    groupByStory: !feed && !story && !label && !showsKept(route),
    // A card that has just been read, or is no longer saved, must not vanish from under the reader.
    keepChanged: true,
  };
}

/** The cards of one view. It is mounted anew for each. `notice` goes above them. */
export function Timeline({ route, notice }: { route: Route; notice: ComponentChildren }) {
  const { freshet, views, directory } = useSession();
  const view = views.view(selectionOf(route));
  const snapshot = useStore(view);
  const hasArrived = usePlace(view, snapshot);
  const { steady: items, heldBack } = useHeldBack(snapshot.items, hasArrived);
  const finder = useMemo(() => new ImageFinder(freshet.feeds), [freshet]);
  const now = useNow();

  // What changes the items has probably changed the unread counts.
  useEffect(() => directory.refreshSoon(), [snapshot.items]);
  useFocusOnLastRead(route.item);
  useKeys({ j: () => stepFocus(1), k: () => stepFocus(-1) }, !isCovered(route));
  useItemKeys(() => items.find(({ id }) => id === focusedItemId()), !isCovered(route));

  return (
    <main class="timeline" tabIndex={-1}>
      <Heading route={route} view={view} snapshot={snapshot} heldBack={heldBack} />
      <ViewOptions route={route} hasOlder={items.length > 0 && snapshot.olderItemsHidden} />
      {notice}
      <FeedNotes feedId={route.feed} />
      {heldBack.length > 0 && (
        <button type="button" class="button primary arrivals" onClick={() => scrollTo(0, 0)}>
          <Icon name="up" /> {counted(heldBack.length, 'new item')}
        </button>
      )}
      <div class="cards">
        {items.map((item) => (
          <Card key={item.id} item={item} route={route} now={now} finder={finder} />
        ))}
      </div>
      {items.length === 0 && <Empty route={route} snapshot={snapshot} isExplained={Boolean(notice)} />}
      <div class="end">
        {snapshot.hasMore && <Tripwire key={snapshot.items.length} onNear={view.loadMore} />}
        {items.length > 0 && !snapshot.hasMore && snapshot.olderItemsHidden && <ShowOlder />}
      </div>
      {route.item && (
        <ArticleSheet
          itemId={route.item}
          items={items}
          isOldestFirst={route.order === 'oldest'}
          onNearEnd={view.loadMore}
        />
      )}
    </main>
  );
}

/** When an article closes, the focus returns to the card that was read last, which j and k may have changed. */
function useFocusOnLastRead(openItemId: string): void {
  const lastRead = useRef('');
  useLayoutEffect(() => {
    if (!openItemId && lastRead.current) focusCard(lastRead.current);
    lastRead.current = openItemId;
  }, [openItemId]);
}

/** Reports when the user nears it. Each page gets a new one, so that an old sighting never asks for more. */
function Tripwire({ onNear }: { onNear(): unknown }) {
  const wire = useRef<HTMLDivElement>(null);
  const isNear = useOnScreen(wire, '1200px');
  useEffect(() => void (isNear && onNear()), [isNear]);
  return <div ref={wire} />;
}
