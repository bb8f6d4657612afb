import { useState } from 'preact/hooks';
import { currentRoute, navigate } from '../state/route.ts';
import { useSession } from '../state/session.ts';
import { useAction } from '../state/use-action.ts';
import { Dialog } from '../ui/dialog.tsx';
import { Icon } from '../ui/icon.tsx';
import { Problem } from '../ui/problem.tsx';
import { ago, counted } from '../words.ts';
import { type Feed, type Health, needsAttention } from './directory.ts';
import { Opml } from './opml.tsx';
import type { DirectoryState } from './use-directory.ts';

const LABELS: Record<Health, string> = {
  disabled: 'Disabled',
  failing: 'Failing',
  paused: 'Paused',
  waiting: 'Waiting',
  healthy: 'Healthy',
};

interface Props extends DirectoryState {
  now: number;
  onChanged(): void;
  onClose(): void;
}

export function FeedHealth({ directory, error, now, onChanged, onClose }: Props) {
  const { askForToken } = useSession();
  const feeds = directory?.feeds ?? [];
  const troubled = feeds.filter(needsAttention);
  const isReadOnly = feeds.some(({ url }) => !url);
  return (
    <Dialog title="Feeds" kind="wide" onClose={onClose}>
      <div class="form">
        <Problem error={error} />
        {isReadOnly ? (
          <p class="note">
            This token can only read.{' '}
            <button type="button" class="link" onClick={askForToken}>
              Use the admin token
            </button>
          </p>
        ) : (
          <Opml onImported={onChanged} />
        )}
        <p class="quiet">
          {counted(feeds.length, 'feed')}
          {troubled.length > 0 && `, ${counted(troubled.length, 'needs', 'need')} attention`}.
          {directory?.isComplete === false && ' The server has more: `freshet links` lists them all.'}
        </p>
      </div>
      <ul class="feed-rows">
        {[...troubled, ...feeds.filter((feed) => !needsAttention(feed))].map((feed) => (
          <FeedRow key={feed.id} feed={feed} now={now} isReadOnly={isReadOnly} onChanged={onChanged} />
        ))}
      </ul>
    </Dialog>
  );
}

function FeedRow({
  feed,
  now,
  isReadOnly,
  onChanged,
}: {
  feed: Feed;
  now: number;
  isReadOnly: boolean;
  onChanged(): void;
}) {
  const { collector } = useSession().freshet;
  const action = useAction();
  const [isConfirming, setConfirming] = useState(false);
  const remove = () =>
    action.run(async () => {
      await collector.removeFeedLink({ feedLinkId: feed.id });
      if (currentRoute().feed === feed.id) navigate({}, { replace: true });
      onChanged();
    });
  const restore = () =>
    action.run(async () => {
      await collector.restoreFeedLinks({ feedLinkIds: [feed.id] });
      // Polled at once, so that the row shows whether the feed is really back.
      await collector.collectFeeds({ feedLinkIds: [feed.id] }).finally(onChanged);
    });
  return (
    <li class="feed-row">
      <div class="feed-facts">
        <strong dir="auto">{feed.title}</strong>
        <span class="quiet">{feed.url}</span>
        <span class="quiet">
          <span class="health" data-health={feed.health}>
            {LABELS[feed.health]}
          </span>
          {feed.lastCheckedAt !== undefined && ` · checked ${ago(feed.lastCheckedAt, now)}`}
          {feed.displayMs === 0 && ' · archive'}
        </span>
        {feed.lastError && <span class="feed-error">{feed.lastError}</span>}
        <Problem error={action.error} />
      </div>
      {!isReadOnly && (
        <div class="actions">
          {needsAttention(feed) && !isConfirming && (
            <button type="button" class="button" aria-busy={action.isBusy} onClick={restore}>
              Restore
            </button>
          )}
          {isConfirming && (
            <button type="button" class="button danger" aria-busy={action.isBusy} onClick={remove}>
              Remove with its items
            </button>
          )}
          <button
            type="button"
            class="icon-button"
            aria-label={`${isConfirming ? 'Keep' : 'Remove'} ${feed.title}`}
            onClick={() => setConfirming(!isConfirming)}
          >
            <Icon name={isConfirming ? 'close' : 'bin'} />
          </button>
        </div>
      )}
    </li>
  );
}
