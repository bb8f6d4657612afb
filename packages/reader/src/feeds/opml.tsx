import type { ImportOpmlResponse } from '@freshet/client';
import { useRef, useState } from 'preact/hooks';
import { useSession } from '../state/session.ts';
import { useAction } from '../state/use-action.ts';
import { Icon } from '../ui/icon.tsx';
import { Problem } from '../ui/problem.tsx';
import { counted } from '../words.ts';

const LISTED_REJECTIONS = 50;

/** Import and export, with what the last import did. */
export function Opml({ onImported }: { onImported(): void }) {
  const { freshet } = useSession();
  const action = useAction();
  const picker = useRef<HTMLInputElement>(null);
  const [imported, setImported] = useState<ImportOpmlResponse | undefined>(undefined);

  async function importFile(input: HTMLInputElement) {
    const file = input.files?.[0];
    if (!file) return;
    const opml = new Uint8Array(await file.arrayBuffer());
    // Or choosing the same file again would fire no event.
    input.value = '';
    setImported(undefined);
    setImported(await freshet.collector.importOpml({ opml }));
    onImported();
  }

  async function exportFile() {
    const { opml } = await freshet.collector.exportOpml({});
    const href = URL.createObjectURL(new Blob([new Uint8Array(opml)], { type: 'text/x-opml' }));
    Object.assign(document.createElement('a'), { href, download: 'freshet.opml' }).click();
    URL.revokeObjectURL(href);
  }

  return (
    <div class="form">
      <div class="actions start">
        <input
          ref={picker}
          type="file"
          hidden
          onChange={({ currentTarget }) => action.run(() => importFile(currentTarget))}
        />
        <button type="button" class="button" aria-busy={action.isBusy} onClick={() => picker.current?.click()}>
          <Icon name="upload" /> Import OPML
        </button>
        <button type="button" class="button" aria-busy={action.isBusy} onClick={() => action.run(exportFile)}>
          <Icon name="download" /> Export
        </button>
      </div>
      <Problem error={action.error} />
      {imported && <ImportReport {...imported} />}
    </div>
  );
}

function ImportReport({ addedCount, existingCount, rejected }: ImportOpmlResponse) {
  return (
    <div class="note" role="status">
      <p>
        Added {counted(addedCount, 'feed')}
        {existingCount > 0 && `, ${existingCount} already here`}
        {rejected.length > 0 && `, ${rejected.length} rejected`}.
        {addedCount > 0 && ' Items appear as they are collected.'}
      </p>
      <ul>
        {rejected.slice(0, LISTED_REJECTIONS).map(({ url, title, reason }, index) => (
          <li key={index}>
            <bdi>{title || url}</bdi>: {reason}
          </li>
        ))}
        {rejected.length > LISTED_REJECTIONS && <li>and {rejected.length - LISTED_REJECTIONS} more</li>}
      </ul>
    </div>
  );
}
