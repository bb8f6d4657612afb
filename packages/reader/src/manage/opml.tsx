import type { ImportOpmlResponse } from '@freshet/client';
import { useRef } from 'preact/hooks';
import { LeftOut } from '../feeds/health.tsx';
import { needsAttention } from '../state/feed.ts';
import { PATIENTLY, useDirectory, useSession } from '../state/session.ts';
import { Button } from '../ui/buttons.tsx';
import { Problem, useAction } from '../ui/form.tsx';
import { Icon, IconButton } from '../ui/icon.tsx';
import { CUT_SHORT, describe, Objection } from '../words/explain.ts';
import { counted } from '../words/format.ts';

const MAX_OPML_SIZE = 10 * 2 ** 20;

export function Opml({ onImported }: { onImported(done: Import): void }) {
  const { freshet, directory } = useSession();
  const { feeds } = useDirectory();
  const action = useAction();
  const picker = useRef<HTMLInputElement>(null);

  async function importFile(input: HTMLInputElement) {
    const file = input.files?.[0];
    if (!file) return;
    // Or choosing the same file again would fire no event.
    input.value = '';
    if (file.size > MAX_OPML_SIZE) throw new Objection('That file is too large. The limit is 10 MB.');
    const opml = new Uint8Array(await file.arrayBuffer());
    const response = await freshet.collector.importOpml({ opml }, PATIENTLY);
    await directory.refresh();
    onImported({ response, earlierIds: new Set(feeds.map(({ id }) => id)) });
  }

  async function exportFile() {
    const { opml } = await freshet.collector.exportOpml({}, PATIENTLY);
    const href = URL.createObjectURL(new Blob([new Uint8Array(opml)], { type: 'text/x-opml' }));
    Object.assign(document.createElement('a'), { href, download: 'freshet.opml' }).click();
    URL.revokeObjectURL(href);
  }

  return (
    <>
      <div class="actions start">
        <input
          ref={picker}
          type="file"
          hidden
          onChange={({ currentTarget }) => action.run(() => importFile(currentTarget))}
        />
        <Button isBusy={action.isBusy} onClick={() => picker.current?.click()}>
          <Icon name="upload" /> Import OPML
        </Button>
        <Button isBusy={action.isBusy} onClick={() => action.run(exportFile)}>
          <Icon name="download" /> Export
        </Button>
      </div>
      <Problem error={action.error} />
    </>
  );
}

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
