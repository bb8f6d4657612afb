import { useCanChange, useSession } from '../state/context.ts';
import { type Feed, type Health, needsAttention } from '../state/feed.ts';
import { PATIENTLY } from '../state/session.ts';
import { Button } from '../ui/buttons.tsx';
import { toast, toastFailure } from '../ui/toast.tsx';
import { useAction } from '../ui/use-action.ts';
import { useNow } from '../ui/use-now.ts';
import { ago, fromNow } from '../words/format.ts';

const LABELS: Record<Health, string> = {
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

/** Clears a feed's failures and checks it at once, so that its health shows whether it is really back. */
export function RestoreButton({ feed }: { feed: Feed }) {
  const { freshet, directory } = useSession();
  const action = useAction();
  async function restore() {
    const request = { feedLinkIds: [feed.id] };
    await freshet.collector.restoreFeedLinks(request);
    const { successful } = await freshet.collector.collectFeeds(request, PATIENTLY).finally(directory.refresh);
    toast(successful > 0 ? `${feed.title} is back.` : `${feed.title} is not back yet.`);
  }
  if (!useCanChange() || !needsAttention(feed)) return null;
  return (
    <Button isBusy={action.isBusy} onClick={() => action.run(() => restore().catch(toastFailure))}>
      {feed.health === 'disabled' ? 'Restore' : 'Try now'}
    </Button>
  );
}
