import { SECOND } from '@freshet/base/clock';
import { counted } from '@freshet/base/text';
import { Code, type FeedItem, type ItemSnapshot, type ItemStore } from '@freshet/client';
import { useLayoutEffect } from 'preact/hooks';
import { markAllRead } from '../items/item-tools.tsx';
import type { Directory } from '../state/directory.ts';
import { needsAttention } from '../state/feed.ts';
import { useHasLasted, useKeys } from '../state/hooks.ts';
import { isCovered, openPanel, type Route, showsKept } from '../state/route.tsx';
import { useCanChange, useDirectory, useFeed, useIsChannelGone, useSession } from '../state/session.ts';
import { Problem } from '../ui/form.tsx';
import { IconButton } from '../ui/icon.tsx';
import { toast, useToastedAction } from '../ui/toast.tsx';

const STATUS_LABELS: Record<ItemSnapshot['status'] | 'stalled' | 'slow' | 'gone', string> = {
  loading: 'Connecting',
  live: 'Live',
  stalled: 'Not updating',
  slow: 'Slow',
  gone: 'Removed',
  offline: 'Offline',
  refused: 'Not connected',
};

const WHOLE_LISTS: Record<string, string> = { unread: 'Unread', saved: 'Saved', noted: 'Notes' };

/** A mark that is answered sooner than this is not worth a word. */
const SLOW_ANSWER = 2 * SECOND;

/** What keeps posts out of a list, besides the reader's search. */
function filtersOf(route: Route, { feeds, channels }: Directory): string[] {
  if (showsKept(route) || route.story || route.label) return [];
  const channel = channels.find(({ name }) => name === route.channel);
  const filtered = feeds.filter(
    (feed) =>
      feed.filter &&
      (route.feed ? feed.id === route.feed : !channel || channel.allLinks || feed.channels.includes(channel.name)),
  );
  const ofFeeds = route.feed ? `filtered by “${filtered[0]?.filter}”` : `${counted(filtered.length, 'feed')} filtered`;
  return [channel?.query ? `only “${channel.query}”` : '', filtered.length > 0 ? ofFeeds : ''].filter(Boolean);
}

interface Props {
  route: Route;
  view: ItemStore;
  snapshot: ItemSnapshot;
  heldBack: readonly FeedItem[];
}

/** What is on show, whether it is live, and what can be done to all of it. */
export function Heading({ route, view, snapshot, heldBack }: Props) {
  const session = useSession();
  const canChange = useCanChange();
  const feed = useFeed(route.feed);
  const directory = useDirectory();
  const wholeList = WHOLE_LISTS[route.show] ?? 'All items';
  const title =
    (route.feed && (feed?.title ?? snapshot.items[0]?.feedTitle ?? 'Feed')) ||
    (route.story && 'All sources') ||
    route.label ||
    route.channel ||
    wholeList;
  const { waitingMarks } = snapshot;
  const isSlow = useHasLasted(waitingMarks > 0, SLOW_ANSWER);
  const isChannelGone = useIsChannelGone(route.channel);
  const isStalled = feed && (needsAttention(feed) || feed.isPaused);
  const doubt = (isSlow && 'slow') || (isChannelGone && 'gone') || (isStalled && 'stalled');
  const status = (snapshot.status === 'live' && doubt) || snapshot.status;
  useLayoutEffect(() => {
    // The browser's history keeps titles, and would show them to whoever signs in next.
    document.title = session.token && title !== wholeList ? 'Freshet' : `${title} · Freshet`;
  }, [title]);

  const reload = () => Promise.all([view.refresh(), session.directory.refresh()]);
  async function pollFeeds() {
    const lastChecks = () =>
      String(session.directory.getSnapshot().directory?.feeds.map((other) => other.lastCheckedAt));
    const before = lastChecks();
    const request = { channel: route.channel, feedLinkIds: feed ? [feed.id] : [], refresh: true, pageSize: 1 };
    const { refreshError } = await session.freshet.feeds.fetchFeeds(request).finally(reload);
    if (refreshError) toast('Some feeds could not be checked just now.');
    else if (feed?.isPaused || feed?.health === 'disabled')
      toast(`This feed is ${feed.health}, so it was not checked.`);
    else if (directory.feeds.length > 0 && lastChecks() === before)
      toast('Already checked within the last five minutes.');
  }
  const { isBusy, onClick: check } = useToastedAction(pollFeeds);
  const markAll = canChange && snapshot.items.length > 0 ? () => markAllRead(session, view, heldBack) : undefined;
  useKeys({ r: check, A: markAll }, !isCovered(route));

  // The empty list tells of a feed or a channel that is gone.
  const isGone = snapshot.error?.code === Code.NotFound && snapshot.items.length === 0;
  return (
    <>
      <header class="heading">
        <div>
          <h1 dir="auto">{title}</h1>
          <p class="quiet">
            <span class="status" role="status" data-status={status}>
              {STATUS_LABELS[status]}
            </span>
            {status !== 'live' && waitingMarks > 0 && ` · ${counted(waitingMarks, 'mark')} waiting`}
            {route.query && ` · matching “${route.query}”`}
            {filtersOf(route, directory).map((filter) => ` · ${filter}`)}
            {status === 'offline' && (
              <>
                {' · '}
                <button type="button" class="link" onClick={reload}>
                  Retry
                </button>
              </>
            )}
          </p>
        </div>
        {canChange && feed && (
          <IconButton name="sliders" label="Feed settings" onClick={() => openPanel('feed', feed.id)} />
        )}
        {canChange && route.channel && !isGone && !isChannelGone && (
          <IconButton name="sliders" label="Channel settings" onClick={() => openPanel('channel', route.channel)} />
        )}
        {canChange && <IconButton name="checks" label="Mark all as read" onClick={markAll} />}
        <span class="check" aria-busy={isBusy}>
          <IconButton name="refresh" label="Check for new items" onClick={check} />
        </span>
      </header>
      {status === 'refused' && !isGone && <Problem error={snapshot.error} onRetry={reload} />}
    </>
  );
}
