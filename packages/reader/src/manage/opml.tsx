import type { ImportOpmlResponse } from '@freshet/client';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { LeftOut } from '../feeds/health.tsx';
import { needsAttention } from '../state/feed.ts';
import { PATIENTLY, useDirectory, useSession } from '../state/session.ts';
import { load, save } from '../state/storage.ts';
import { Button } from '../ui/buttons.tsx';
import { Problem, useAction } from '../ui/form.tsx';
import { Icon, IconButton } from '../ui/icon.tsx';
import { CUT_SHORT, describe, Objection } from '../words/explain.ts';
import { counted } from '../words/format.ts';

const MAX_OPML_SIZE = 10 * 2 ** 20;

export function Opml({ onImported }: { onImported(done: Import): void }) {
  const { freshet, directory, isClosed } = useSession();
  const action = useAction();
  const picker = useRef<HTMLInputElement>(null);

  async function importFile(input: HTMLInputElement) {
    const file = input.files?.[0];
    if (!file) return;
    // Or choosing the same file again would fire no event.
    input.value = '';
    if (file.size > MAX_OPML_SIZE) throw new Objection('That file is too large. The limit is 10 MB.');
    const opml = new Uint8Array(await file.arrayBuffer());
    const feedIds = () => directory.getSnapshot().directory?.feeds.map(({ id }) => id) ?? [];
    const earlierIds = new Set(feedIds());
    const response = await freshet.collector.importOpml({ opml }, PATIENTLY);
    await directory.refresh();
    // Not for whoever has signed in since.
    if (!isClosed())
      onImported(
        importOf(
          response,
          feedIds().filter((id) => !earlierIds.has(id)),
        ),
      );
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

/** What an import did, in plain JSON so that it can be kept through a reload. */
export interface Import {
  addedCount: number;
  existingCount: number;
  skippedCount: number;
  cutShort: boolean;
  /** The first few. */
  skipped: { name: string; reason: string }[];
  /** How the first check of each new feed went, by its id. Later checks do not change it. */
  firstChecks: Record<string, 'waiting' | 'done' | 'failed'>;
}

function importOf({ addedCount, existingCount, rejected, cutShort }: ImportOpmlResponse, newIds: string[]): Import {
  const skipped = rejected.slice(0, LISTED_REJECTIONS).map(({ url, title, detail }) => ({
    name: title || url || 'An unnamed entry',
    reason: url ? ((detail && describe(detail)) ?? 'Its settings could not be used.') : 'It has no address.',
  }));
  const firstChecks = Object.fromEntries(newIds.map((id) => [id, 'waiting' as const]));
  return { addedCount, existingCount, skippedCount: rejected.length, cutShort, skipped, firstChecks };
}

/** The last import, until it is dismissed. */
export function useLastImport() {
  const { feeds } = useDirectory();
  const [lastImport, setLastImport] = useState(() => load<Import>('import'));
  function keep(changed: Import | undefined): void {
    save('import', changed);
    setLastImport(changed);
  }
  useLayoutEffect(() => {
    if (!lastImport) return;
    const byId = new Map(feeds.map((feed) => [feed.id, feed]));
    const ended = Object.entries(lastImport.firstChecks).flatMap(([id, outcome]) => {
      const feed = byId.get(id);
      if (outcome !== 'waiting' || feed?.health === 'waiting') return [];
      return [[id, feed && needsAttention(feed) ? 'failed' : 'done'] as const];
    });
    if (ended.length > 0)
      keep({ ...lastImport, firstChecks: { ...lastImport.firstChecks, ...Object.fromEntries(ended) } });
  }, [feeds, lastImport]);
  return [lastImport, keep] as const;
}

/** What a file held, and how the first checks of its feeds are going. */
export function ImportReport({ onDismiss, ...done }: Import & { onDismiss(): void }) {
  const { addedCount, existingCount, skippedCount, cutShort, skipped, firstChecks } = done;
  const feeds = useDirectory().feeds.filter(({ id }) => id in firstChecks);
  const outcomes = Object.values(firstChecks);
  const checked = outcomes.filter((outcome) => outcome !== 'waiting').length;
  const failed = outcomes.filter((outcome) => outcome === 'failed').length;
  return (
    <>
      <div class="note import-report">
        <div role="status">
          <p>
            Added {counted(addedCount, 'feed')}
            {existingCount > 0 && `, ${existingCount} already here`}
            {skippedCount > 0 && `, ${skippedCount} skipped`}.
            {outcomes.length > 0 &&
              ` Checked ${checked} of ${outcomes.length}${failed > 0 ? `; ${failed} failed` : ''}.`}
          </p>
          {checked < outcomes.length && <progress value={checked} max={outcomes.length} aria-label="Feeds checked" />}
          <ul>
            {cutShort && <li>{CUT_SHORT}</li>}
            {skipped.map(({ name, reason }, index) => (
              <li key={index}>
                <bdi>{name}</bdi>: {reason}
              </li>
            ))}
            {skippedCount > skipped.length && <li>{skippedCount - skipped.length} more were skipped.</li>}
          </ul>
        </div>
        <IconButton name="close" label="Dismiss" onClick={onDismiss} />
      </div>
      <LeftOut feeds={feeds} />
    </>
  );
}
