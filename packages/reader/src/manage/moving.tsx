import { KB, MB } from '@freshet/base/bytes';
import { ITEMS_IMPORT_TIMEOUT, MAX_ITEMS_FILE_SIZE, MAX_OPML_SIZE } from '@freshet/base/contract';
import { importDefaults, kindOfFile, readDefaults } from '@freshet/base/import-files';
import { counted } from '@freshet/base/text';
import { type ImportItemsResponse, type ImportOpmlResponse, pagesOf } from '@freshet/client';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { LeftOut } from '../feeds/health.tsx';
import { needsAttention } from '../state/feed.ts';
import { PATIENTLY, useDirectory, useSession } from '../state/session.ts';
import { load, save } from '../state/storage.ts';
import { Button } from '../ui/buttons.tsx';
import { Problem, useAction } from '../ui/form.tsx';
import { Icon, IconButton } from '../ui/icon.tsx';
import { CUT_SHORT, describe, explain, Objection } from '../words/explain.ts';
import { useKeepingQuestion } from './fields.tsx';

const MAX_SIZES = { opml: MAX_OPML_SIZE, items: MAX_ITEMS_FILE_SIZE, defaults: MB };

function download(name: string, type: string, bytes: Uint8Array): void {
  const href = URL.createObjectURL(new Blob([new Uint8Array(bytes)], { type }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

function summaryOf({ matched, created, waiting, rejected }: ImportItemsResponse): string {
  return [
    `imported ${counted(matched + created, 'item')}`,
    waiting > 0 && `${waiting} more will be marked as read when their feeds bring them`,
    rejected > 0 && `${rejected} could not be read`,
  ]
    .filter(Boolean)
    .join('; ');
}

/** Takes OPML, and other readers' JSON files of starred and read items, and writes both. */
export function ImportAndExport({ onImported }: { onImported(done: Import): void }) {
  const { freshet, directory, isClosed } = useSession();
  const action = useAction();
  const picker = useRef<HTMLInputElement>(null);

  const { question, settle } = useKeepingQuestion();
  const [summaries, setSummaries] = useState<string[]>([]);

  async function importFiles(input: HTMLInputElement) {
    const files = [...(input.files ?? [])];
    // Or choosing the same file again would fire no event.
    input.value = '';
    setSummaries([]);
    const problems: string[] = [];
    for (const file of files) {
      // The next file may be sound.
      await importFile(file).catch((cause) => {
        problems.push(files.length > 1 ? `${file.name}: ${explain(cause)}` : explain(cause));
      });
      if (isClosed()) return;
    }
    if (problems.length > 0) throw new Objection(problems.join(' '));
  }

  async function importFile(file: File) {
    const kind = kindOfFile(new Uint8Array(await file.slice(0, KB).arrayBuffer()));
    if (kind === 'packed') throw new Objection('That is a zip or gzip file. Unpack it, and import what it holds.');
    const maxSize = MAX_SIZES[kind];
    if (file.size > maxSize) throw new Objection(`That file is too large. The limit is ${maxSize / MB} MB.`);
    const bytes = new Uint8Array(await file.arrayBuffer());
    if (kind === 'opml') return importOpml(bytes);
    const summary =
      kind === 'items'
        ? summaryOf(await freshet.feeds.importItems({ json: bytes }, { timeoutMs: ITEMS_IMPORT_TIMEOUT }))
        : await importDefaults(freshet.accounts, readDefaults(bytes)).then(
            (set) => `${set ? 'set' : 'kept'} your defaults`,
          );
    setSummaries((earlier) => [...earlier, `${file.name}: ${summary}.`]);
    await directory.refresh();
  }

  async function importOpml(opml: Uint8Array) {
    await settle();
    const feedIds = () => directory.getSnapshot().directory?.feeds.map(({ id }) => id) ?? [];
    const earlierIds = new Set(feedIds());
    const response = await freshet.collector.importOpml({ opml }, PATIENTLY);
    await directory.refresh();
    const newIds = feedIds().filter((id) => !earlierIds.has(id));
    // Not for whoever has signed in since.
    if (!isClosed()) onImported(importOf(response, newIds));
  }

  async function exportOpml() {
    const { opml } = await freshet.collector.exportOpml({}, PATIENTLY);
    download('freshet.opml', 'text/x-opml', opml);
  }

  async function exportAll() {
    await exportOpml();
    let count = 0;
    for await (const { json } of pagesOf({}, ({ pageToken }) => freshet.feeds.exportItems({ pageToken }, PATIENTLY)))
      download(`freshet-items-${++count}.json`, 'application/json', json);
    setSummaries([`Exported ${count + 1} files. If the browser asks, let it download them all.`]);
  }

  return (
    <>
      {question}
      <div class="actions start">
        <input
          ref={picker}
          type="file"
          hidden
          multiple
          onChange={({ currentTarget }) => action.run(() => importFiles(currentTarget))}
        />
        <Button isBusy={action.isBusy} onClick={() => picker.current?.click()}>
          <Icon name="upload" /> Import OPML or stars
        </Button>
        <Button isBusy={action.isBusy} onClick={() => action.run(exportOpml)}>
          <Icon name="download" /> Export OPML
        </Button>
        <Button isBusy={action.isBusy} onClick={() => action.run(exportAll)}>
          <Icon name="download" /> Export all
        </Button>
      </div>
      {summaries.map((summary) => (
        <p key={summary} class="note" role="status">
          {summary}
        </p>
      ))}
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
