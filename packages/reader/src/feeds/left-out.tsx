import { CollectStatus } from '@freshet/client';
import { useCanChange, useSession } from '../state/context.ts';
import type { Feed } from '../state/feed.ts';
import { PATIENTLY } from '../state/session.ts';
import { Button } from '../ui/buttons.tsx';
import { toast, toastFailure } from '../ui/toast.tsx';
import { useAction } from '../ui/use-action.ts';
import { counted } from '../words/format.ts';

/** Says that older posts of these feeds were not collected, if so, and offers to make archives of them. */
export function LeftOut({ feeds }: { feeds: Feed[] }) {
  const { freshet, directory } = useSession();
  const canChange = useCanChange();
  const action = useAction();
  const affected = feeds.filter(({ leftOutCount }) => leftOutCount > 0);
  const count = affected.reduce((sum, { leftOutCount }) => sum + leftOutCount, 0);

  async function keep() {
    const feedLinkIds = affected.map(({ id }) => id);
    for (const feedLinkId of feedLinkIds)
      await freshet.collector.updateFeedLink({ feedLinkId, overrides: { archive: true } });
    const { results } = await freshet.collector.collectFeeds({ feedLinkIds }, PATIENTLY).finally(directory.refresh);
    // An account may have to wait some minutes between checks of a feed.
    if (results.some(({ status }) => status !== CollectStatus.COLLECTED))
      toast('Older posts come with the next check.');
  }
  if (count === 0) return null;
  return (
    <div class="note">
      <p>
        {counted(count, 'older post')} {feeds.length > 1 && `of ${counted(affected.length, 'feed')} `}
        {count === 1 ? 'was' : 'were'} left out: only recent ones are collected, unless a feed is an archive.
      </p>
      {canChange && (
        <Button isBusy={action.isBusy} onClick={() => action.run(() => keep().catch(toastFailure))}>
          Keep all posts
        </Button>
      )}
    </div>
  );
}
