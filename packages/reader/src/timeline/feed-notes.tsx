import { FeedHealth, RestoreButton } from '../feeds/health.tsx';
import { LeftOut } from '../feeds/left-out.tsx';
import { useFeed } from '../state/context.ts';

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
