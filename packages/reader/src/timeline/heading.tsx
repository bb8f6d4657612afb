import { Code, type ItemSnapshot, type ItemStore } from '@freshet/client';
import { useLayoutEffect } from 'preact/hooks';
import { markAllRead } from '../items/item-tools.tsx';
import { needsAttention } from '../state/feed.ts';
import { isCovered, openPanel, type Route } from '../state/route.tsx';
import { useCanChange, useFeed, useSession } from '../state/session.ts';
import { Problem, useAction } from '../ui/form.tsx';
import { useKeys } from '../ui/hooks.ts';
import { IconButton } from '../ui/icon.tsx';
import { toast, toastFailure } from '../ui/toast.tsx';
import { counted } from '../words/format.ts';

const STATUS_LABELS: Record<ItemSnapshot['status'] | 'stalled', string> = {
  loading: 'Connecting',
  live: 'Live',
  stalled: 'Not updating',
  offline: 'Offline',
  refused: 'Not connected',
};

const WHOLE_LISTS: Record<string, string> = { unread: 'Unread', saved: 'Saved' };

interface Props {
  route: Route;
  view: ItemStore;
  snapshot: ItemSnapshot;
}

/** What is on show, whether it is live, and what can be done to all of it. */
export function Heading({ route, view, snapshot }: Props) {
  const session = useSession();
  const canChange = useCanChange();
  const feed = useFeed(route.feed);
  const checking = useAction();
  const title =
    (route.feed && (feed?.title ?? snapshot.items[0]?.feedTitle ?? 'Feed')) ||
    (route.story && 'All sources') ||
    route.channel ||
    (WHOLE_LISTS[route.show] ?? 'All items');
  const isStalled = snapshot.status === 'live' && feed && (needsAttention(feed) || feed.isPaused);
  const { waitingMarks } = snapshot;
  const status = isStalled ? 'stalled' : snapshot.status;
  useLayoutEffect(() => {
    document.title = `${title} · Freshet`;
  }, [title]);

  const reload = () => Promise.all([view.refresh(), session.directory.refresh()]);
  async function pollFeeds() {
    const request = { channel: route.channel, feedLinkIds: feed ? [feed.id] : [], refresh: true, pageSize: 1 };
    const { refreshError } = await session.freshet.feeds.fetchFeeds(request).finally(reload);
    if (refreshError) toast('Some feeds could not be checked just now.');
  }
  const check = () => checking.run(() => pollFeeds().catch(toastFailure));
  const markAll = canChange && snapshot.items.length > 0 ? () => markAllRead(session, view) : undefined;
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
        {canChange && route.channel && !isGone && (
          <IconButton name="sliders" label="Channel settings" onClick={() => openPanel('channel', route.channel)} />
        )}
        {canChange && <IconButton name="checks" label="Mark all as read" onClick={markAll} />}
        <span class="check" aria-busy={checking.isBusy}>
          <IconButton name="refresh" label="Check for new items" onClick={check} />
        </span>
      </header>
      {status === 'refused' && !isGone && <Problem error={snapshot.error} onRetry={reload} />}
    </>
  );
}
