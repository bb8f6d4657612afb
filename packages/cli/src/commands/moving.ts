import { createReadStream } from 'node:fs';
import { mkdir, readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { create, toJsonString } from '@bufbuild/protobuf';
import { MB } from '@freshet/base/bytes';
import { ITEMS_IMPORT_TIMEOUT, MAX_ITEMS_FILE_SIZE, MAX_OPML_SIZE } from '@freshet/base/contract';
import { importDefaults, kindOfFile, readDefaults } from '@freshet/base/import-files';
import { counted } from '@freshet/base/text';
import { type Freshet, type ImportOpmlResponse, pagesOf, UpdateAccountRequestSchema } from '@freshet/client';
import { examples } from '../arguments.ts';
import { EXIT_FAILED, EXIT_USAGE, Failure, tryEach } from '../exit.ts';
import { connect, remoteCommand } from '../remote.ts';
import { note, print, printJson, printResult, withProgress } from '../terminal/output.ts';

/** What `export-account` writes, in the order to import it. */
const ACCOUNT_FILES = [/^defaults\.json$/, /^feeds\.opml$/, /^items-\d+\.json$/];

type ImportOptions = { json?: true; archive?: true };

export const importCommand = remoteCommand('import')
  .summary('bring feeds and starred items from another reader')
  .description(
    'Subscribe to the feeds in an OPML file, with its folders as channels. Bring read, starred and labelled items ' +
      'from a JSON file of FreshRSS, Inoreader, Feedly, Miniflux or Freshet.',
  )
  .argument('<file...>', 'a file, - for standard input, or a directory that "freshet export-account" wrote')
  .option('--archive', "collect, show and keep every entry of the OPML file's feeds, whatever its age")
  .addHelpText('after', examples('import subscriptions.opml starred.json --archive', 'import - < subscriptions.opml'))
  .action(async (paths, options) => {
    const freshet = connect(options);
    const files = (await Promise.all(paths.map(filesAt))).flat();
    await tryEach(files, async (file, index) => {
      const name = file === '-' ? 'standard input' : file;
      const bytes = await readWithinLimit(file).catch((error: unknown) => failToAccess('read', name, error));
      const size = `${(bytes.length / MB).toFixed(1)} MB`;
      const activity = `Importing ${name} (${files.length > 1 ? `${index + 1} of ${files.length}, ` : ''}${size})`;
      await importFile(freshet, { name, bytes }, activity, options);
    });
  });

type File = { name: string; bytes: Buffer };

function defaultsIn({ name, bytes }: File) {
  try {
    return readDefaults(bytes);
  } catch (error) {
    return failToAccess('read', name, error);
  }
}

async function importFile(freshet: Freshet, file: File, activity: string, options: ImportOptions): Promise<void> {
  const { name, bytes } = file;
  const kind = kindOfFile(bytes);
  if (kind === 'packed') failToAccess('read', name, 'it is a zip or gzip file; unpack it, and import what it holds');
  if (kind === 'defaults') {
    const updated = await importDefaults(freshet.accounts, defaultsIn(file));
    if (updated) return printResult(options, updated, "Set the account's defaults.");
    return note('Kept the account\'s defaults; "freshet defaults" changes them.');
  }
  if (kind === 'opml') {
    const overrides = { archive: options.archive };
    const imported = await withProgress(activity, freshet.collector.importOpml({ opml: bytes, overrides }));
    if (imported.rejected.length > 0) process.exitCode = EXIT_FAILED;
    return options.json ? printJson(imported) : printImported(imported);
  }
  const imported = await withProgress(
    activity,
    freshet.feeds.importItems({ json: bytes }, { timeoutMs: ITEMS_IMPORT_TIMEOUT }),
  );
  const { matched, created, waiting, rejected, reasons } = imported;
  if (rejected > 0) process.exitCode = EXIT_FAILED;
  if (options.json) return printJson(imported);
  for (const reason of reasons) print(`Rejected: ${reason}.`);
  print(
    `Matched ${counted(matched, 'item')}; ${created} created, ${waiting} waiting for their feeds, ${rejected} rejected.`,
  );
}

export const exportAccountCommand = remoteCommand('export-account')
  .summary("write the account's feeds, channels, state, labels and notes")
  .description(
    'Write an account\'s defaults, feeds and marks into a directory, for "freshet import". Only saved, labelled and ' +
      'noted items go with their content. Keys, webhooks, shares and credentials are left out.',
  )
  .argument('<directory>', 'a new or empty one')
  .addHelpText('after', examples('export-account ann --account ann'))
  .action(async (directory, options) => {
    if (options.json) throw new Failure('export-account writes files, so it takes no --json.', EXIT_USAGE);
    const { accounts, collector, feeds } = connect(options);
    const { defaultOverrides } = await accounts.getCaller({});
    const { opml } = await collector.exportOpml({});
    const cannotWrite = (error: unknown) => failToAccess('write', directory, error);
    await mkdir(directory, { recursive: true, mode: 0o700 }).catch(cannotWrite);
    if ((await readdir(directory).catch(cannotWrite)).length > 0) cannotWrite('it is not empty');
    const write = (name: string, data: string | Uint8Array) =>
      writeFile(join(directory, name), data).catch(cannotWrite);

    const defaults = create(UpdateAccountRequestSchema, { defaultOverrides });
    if (defaultOverrides) await write('defaults.json', toJsonString(UpdateAccountRequestSchema, defaults));
    await write('feeds.opml', opml);
    let count = 0;
    const exportFile = ({ pageToken }: { pageToken: string }) =>
      withProgress(`Exporting items (file ${count + 1})`, feeds.exportItems({ pageToken }));
    for await (const { json } of pagesOf({}, exportFile))
      await write(`items-${String(++count).padStart(3, '0')}.json`, json);
    note(`Wrote ${directory}.`);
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

/** The path itself, unless it is a directory. */
async function filesAt(path: string): Promise<string[]> {
  const names = await readdir(path).catch(() => undefined);
  if (!names || path === '-') return [path];
  const files = ACCOUNT_FILES.flatMap((pattern) => names.filter((name) => pattern.test(name)).sort());
  if (files.length === 0) failToAccess('read', path, 'it is a directory that export-account did not write');
  for (const name of names.filter((name) => !files.includes(name) && /\.(json|opml|xml)$/i.test(name)))
    note(`Left out ${join(path, name)}, which export-account did not write; name the file to import it.`);
  return files.map((name) => join(path, name));
}

/** The server's limits are applied here too, so that a huge file is never read whole. */
async function readWithinLimit(file: string): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of file === '-' ? process.stdin : createReadStream(file)) {
    size += chunk.length;
    const limit = kindOfFile(chunks[0] ?? chunk) === 'opml' ? MAX_OPML_SIZE : MAX_ITEMS_FILE_SIZE;
    if (size > limit) throw new Error(`it is larger than ${limit / MB} MB`);
    chunks.push(chunk);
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
  print(`Added ${counted(addedCount, 'feed link')}; ${existingCount} already subscribed, ${rejected.length} rejected.`);
  if (notice) print(`  ${notice}`);
}
