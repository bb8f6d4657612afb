import { useRef } from 'preact/hooks';
import { useDirectory, useSession } from '../state/context.ts';
import { PATIENTLY } from '../state/session.ts';
import { Button } from '../ui/buttons.tsx';
import { Icon } from '../ui/icon.tsx';
import { Problem } from '../ui/problem.tsx';
import { useAction } from '../ui/use-action.ts';
import { Objection } from '../words/explain.ts';
import type { Import } from './import-report.tsx';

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
