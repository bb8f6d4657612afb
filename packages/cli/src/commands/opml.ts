import { createReadStream } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import type { ImportOpmlResponse } from '@freshet/client';
import { examples } from '../arguments.ts';
import { EXIT_FAILED, EXIT_USAGE, Failure } from '../exit.ts';
import { connect, remoteCommand } from '../remote.ts';
import { note, print, printJson, withProgress } from '../terminal/output.ts';
import { plural } from '../terminal/text.ts';

/** The server's limit, applied here too so that a huge file is never read whole. */
const LARGEST_FILE_MB = 10;

export const importCommand = remoteCommand('import')
  .summary('subscribe to the feeds in an OPML file')
  .description('Subscribe to the feeds in an OPML file, with its folders as channels. They are due at once.')
  .argument('<file>', 'the file, or - for standard input')
  .addHelpText('after', examples('import subscriptions.opml', 'import - < subscriptions.opml'))
  .action(async (file, options) => {
    const { collector } = connect(options);
    const imported = await withProgress('Importing', collector.importOpml({ opml: await readOpml(file) }));
    if (imported.rejected.length > 0) process.exitCode = EXIT_FAILED;
    if (options.json) printJson(imported);
    else printImported(imported);
  });

export const exportCommand = remoteCommand('export')
  .description('write every feed link as OPML')
  .argument('[file]', 'the file to write, or - for standard output', '-')
  .addHelpText('after', examples('export subscriptions.opml', 'export | gzip > subscriptions.opml.gz'))
  .action(async (file, options) => {
    if (options.json && file !== '-')
      throw new Failure('--json prints to standard output, so it takes no file.', EXIT_USAGE);
    const exported = await withProgress('Exporting', connect(options).collector.exportOpml({}));
    if (options.json) return printJson(exported);
    if (file !== '-') {
      await writeFile(file, exported.opml).catch((error: unknown) => failToAccess('write', file, error));
      note(`Wrote ${file}.`);
    } else if (process.stdout.isTTY) {
      for (const line of new TextDecoder().decode(exported.opml).trimEnd().split('\n')) print(line);
    } else {
      process.stdout.write(exported.opml);
    }
  });

async function readOpml(file: string): Promise<Uint8Array> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of file === '-' ? process.stdin : createReadStream(file)) {
      size += chunk.length;
      if (size > LARGEST_FILE_MB * 2 ** 20) throw new Error(`it is larger than ${LARGEST_FILE_MB} MB`);
      chunks.push(chunk);
    }
  } catch (error) {
    failToAccess('read', file === '-' ? 'standard input' : file, error);
  }
  return Buffer.concat(chunks);
}

function failToAccess(verb: string, file: string, error: unknown): never {
  // Node writes "ENOENT: no such file or directory, open 'x'", of which the middle is for people.
  const reason = error instanceof Error ? error.message.replace(/^E[A-Z]+: ([^,]+),.*/s, '$1') : error;
  throw new Failure(`Cannot ${verb} ${file}: ${reason}.`);
}

function printImported({ addedCount, existingCount, rejected, notice }: ImportOpmlResponse): void {
  for (const { url, title, reason } of rejected) print(`Rejected ${url || title || 'an entry'}: ${reason}`);
  print(`Added ${plural(addedCount, 'feed link')}; ${existingCount} already subscribed, ${rejected.length} rejected.`);
  if (notice) print(`  ${notice}`);
}
