import type { ComponentChildren } from 'preact';
import { FeedIcon } from '../feeds/feed-icon.tsx';
import { FeedHealth, RestoreButton } from '../feeds/health.tsx';
import { type Feed, needsAttention } from '../state/feed.ts';
import { closeOverlay, openPanel } from '../state/route.tsx';
import { useCanChange, useDirectory, useSession } from '../state/session.ts';
import { Dialog } from '../ui/dialog.tsx';
import { Problem } from '../ui/form.tsx';
import { IconButton } from '../ui/icon.tsx';
import { counted } from '../words/format.ts';
import { type Import, Opml } from './opml.tsx';

interface Props {
  /** Why the list may be out of date. */
  error: unknown;
  /** How the last import is going. */
  report: ComponentChildren;
  onImported(done: Import): void;
}

/** Every feed with its health, those in trouble first. */
export function FeedList({ error, report, onImported }: Props) {
  const { directory } = useSession();
  const { feeds, isComplete } = useDirectory();
  const troubled = feeds.filter(needsAttention);
  return (
    <Dialog title="Feeds" kind="wide" onClose={closeOverlay}>
      <div class="form">
        <Problem error={error} onRetry={directory.refresh} />
        {useCanChange() && <Opml onImported={onImported} />}
        {report}
        <p class="quiet">
          {counted(feeds.length, 'feed')}
          {troubled.length > 0 && `, ${counted(troubled.length, 'needs', 'need')} attention`}.
          {feeds.length > 0 && !isComplete && ' There are more than this page can list.'}
        </p>
      </div>
      <ul class="feed-rows">
        {[...troubled, ...feeds.filter((feed) => !needsAttention(feed))].map((feed) => (
          <FeedRow key={feed.id} feed={feed} />
        ))}
      </ul>
    </Dialog>
  );
}

function FeedRow({ feed }: { feed: Feed }) {
  return (
    <li class="feed-row">
      <FeedIcon title={feed.title} url={feed.iconUrl} />
      <div class="feed-facts">
        <strong dir="auto">{feed.title}</strong>
        <span class="quiet address">{feed.url}</span>
        <FeedHealth feed={feed} />
      </div>
      <div class="actions">
        <RestoreButton feed={feed} />
        {useCanChange() && (
          <IconButton name="sliders" label={`Settings of ${feed.title}`} onClick={() => openPanel('feed', feed.id)} />
        )}
      </div>
    </li>
  );
}
