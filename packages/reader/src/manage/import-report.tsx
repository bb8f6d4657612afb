import type { ImportOpmlResponse } from '@freshet/client';
import { LeftOut } from '../feeds/left-out.tsx';
import { useDirectory } from '../state/context.ts';
import { needsAttention } from '../state/feed.ts';
import { IconButton } from '../ui/icon.tsx';
import { CUT_SHORT, describe } from '../words/explain.ts';
import { counted } from '../words/format.ts';

const LISTED_REJECTIONS = 20;

export interface Import {
  response: ImportOpmlResponse;
  /** The feeds that were there before it. */
  earlierIds: Set<string>;
}

/** What a file held, and how the first checks of its feeds are going. */
export function ImportReport({ response, earlierIds, onDismiss }: Import & { onDismiss(): void }) {
  const { addedCount, existingCount, rejected, cutShort } = response;
  const feeds = useDirectory().feeds.filter(({ id }) => !earlierIds.has(id));
  const checked = feeds.filter(({ health }) => health !== 'waiting').length;
  const failed = feeds.filter(needsAttention).length;
  return (
    <>
      <div class="note import-report">
        <div role="status">
          <p>
            Added {counted(addedCount, 'feed')}
            {existingCount > 0 && `, ${existingCount} already here`}
            {rejected.length > 0 && `, ${rejected.length} skipped`}.
            {feeds.length > 0 && ` Checked ${checked} of ${feeds.length}${failed > 0 ? `; ${failed} failed` : ''}.`}
          </p>
          {checked < feeds.length && <progress value={checked} max={feeds.length} aria-label="Feeds checked" />}
          <ul>
            {cutShort && <li>{CUT_SHORT}</li>}
            {rejected.slice(0, LISTED_REJECTIONS).map(({ url, title, detail }, index) => (
              <li key={index}>
                <bdi>{title || url || 'An unnamed entry'}</bdi>:{' '}
                {url ? ((detail && describe(detail)) ?? 'Its settings could not be used.') : 'It has no address.'}
              </li>
            ))}
            {rejected.length > LISTED_REJECTIONS && <li>{rejected.length - LISTED_REJECTIONS} more were skipped.</li>}
          </ul>
        </div>
        <IconButton name="close" label="Dismiss" onClick={onDismiss} />
      </div>
      <LeftOut feeds={feeds} />
    </>
  );
}
