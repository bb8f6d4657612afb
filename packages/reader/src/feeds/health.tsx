import { sumOf } from '@freshet/base/collections';
import type { LinkStatus } from '@freshet/base/link-status';
import { counted } from '@freshet/base/text';
import { CollectStatus } from '@freshet/client';
import { type Feed, needsAttention } from '../state/feed.ts';
import { useNow } from '../state/hooks.ts';
import { PATIENTLY, useCanChange, useFeed, useSession } from '../state/session.ts';
import { Button } from '../ui/buttons.tsx';
import { toast, useToastedAction } from '../ui/toast.tsx';
import { ago, fromNow } from '../words/format.ts';

const LABELS: Record<LinkStatus, string> = {
  disabled: 'Disabled',
  failing: 'Failing',
  postponed: 'Asked to wait',
  paused: 'Paused',
  waiting: 'Waiting',
  healthy: 'Healthy',
};

/** How a feed's checks are going and, when they are going badly, why and when the next one is. */
export function FeedHealth({ feed }: { feed: Feed }) {
  const now = useNow();
  const { health, lastCheckedAt, nextCheckAt } = feed;
  const facts = [
    lastCheckedAt && `checked ${ago(lastCheckedAt, now)}`,
    needsAttention(feed) && nextCheckAt && `next try ${fromNow(nextCheckAt, now)}`,
    feed.isArchive && 'archive',
  ].filter(Boolean);
  return (
    <div class="feed-health">
      <p class="quiet">
        <span class="health" data-health={health}>
          {LABELS[health]}
        </span>
        {facts.map((fact) => ` · ${fact}`)}
      </p>
      <p>{[feed.failure, ...feed.warnings].join(' ').trim()}</p>
    </div>
  );
}

/** Checks a feed at once, so that its health shows whether it is really back. */
export function RestoreButton({ feed }: { feed: Feed }) {
  const { freshet, directory } = useSession();
  const restoring = useToastedAction(async () => {
    const request = { feedLinkIds: [feed.id] };
    // Restoring forgets why the feed fails, and an account may have to wait some minutes for the next check.
    if (feed.health === 'disabled') await freshet.collector.restoreFeedLinks(request);
    const { queued } = await freshet.collector.collectFeeds(request, PATIENTLY).finally(directory.refresh);
    const { directory: latest, error } = directory.getSnapshot();
    if (error) throw error;
    const after = latest?.feeds.find(({ id }) => id === feed.id);
    if (after?.health === 'healthy') toast(`${feed.title} is back.`);
    else if (queued === 0 && after?.lastCheckedAt === feed.lastCheckedAt)
      toast(`It is too soon to check ${feed.title} again. Please try in a few minutes.`);
    else toast(`${feed.title} is not back yet.`);
  });
  if (!useCanChange() || !needsAttention(feed)) return null;
  return <Button {...restoring}>{feed.health === 'disabled' ? 'Restore' : 'Try now'}</Button>;
}

/** Says that older posts of these feeds were not collected, if so, and offers to make archives of them. */
export function LeftOut({ feeds }: { feeds: Feed[] }) {
  const { freshet, directory } = useSession();
  const canChange = useCanChange();
  const affected = feeds.filter(({ leftOutCount }) => leftOutCount > 0);
  const count = sumOf(affected, ({ leftOutCount }) => leftOutCount);

  const keeping = useToastedAction(async () => {
    const feedLinkIds = affected.map(({ id }) => id);
    for (const feedLinkId of feedLinkIds)
      await freshet.collector.updateFeedLink({ feedLinkId, overrides: { archive: true } });
    const { results } = await freshet.collector.collectFeeds({ feedLinkIds }, PATIENTLY).finally(directory.refresh);
    // An account may have to wait some minutes between checks of a feed.
    if (results.some(({ status }) => status !== CollectStatus.COLLECTED))
      toast('Older posts come with the next check.');
  });
  if (count === 0) return null;
  return (
    <div class="note">
      <p>
        {counted(count, 'older post')} {feeds.length > 1 && `of ${counted(affected.length, 'feed')} `}
        {count === 1 ? 'was' : 'were'} left out: only recent ones are collected, unless a feed is an archive.
      </p>
      {canChange && <Button {...keeping}>Keep all posts</Button>}
    </div>
  );
}

/** What the cards of one feed do not show: that it is in trouble, or that posts were left out. */
export function FeedNotes({ feedId }: { feedId: string }) {
  const feed = useFeed(feedId);
  if (!feed) return null;
  return (
    <>
      {(feed.health !== 'healthy' || feed.warnings.length > 0) && (
        <div class="note">
          <FeedHealth feed={feed} />
          <RestoreButton feed={feed} />
        </div>
      )}
      <LeftOut feeds={[feed]} />
    </>
  );
}
