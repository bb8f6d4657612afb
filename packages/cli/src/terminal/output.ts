// Results go to standard output and everything else to standard error, so that a pipe gets only results.

import { createRegistry, type Message, toJsonString } from '@bufbuild/protobuf';
import { SECOND, sleep, systemClock } from '@freshet/base/clock';
import { escapeControls } from '@freshet/base/text';
import { AccountsService, CollectorService, FeedsService, WebhooksService } from '@freshet/client';
import { type Column, formatTable } from './table.ts';
import { printable, truncate } from './text.ts';

const { stdout, stderr } = process;

export function print(line = ''): void {
  stdout.write(`${printable(line)}\n`);
}

/** Keeps the line breaks and tabs, which mean something in Markdown and in code. */
export function printVerbatim(text: string): void {
  stdout.write(`${text.trimEnd().replace(/[^\n\t]+/g, printable)}\n`);
}

export function note(line = ''): void {
  stderr.write(`${printable(line)}\n`);
}

const SCHEMAS = createRegistry(
  ...[AccountsService, CollectorService, FeedsService, WebhooksService].flatMap(({ file }) => [
    file,
    ...file.dependencies,
  ]),
);

export function printJson(message: Message): void {
  const schema = SCHEMAS.getMessage(message.$typeName);
  if (!schema) throw new Error(`no service has the message ${message.$typeName}`);
  stdout.write(`${escapeControls(toJsonString(schema, message))}\n`);
}

/** Prints a response as JSON if that was asked for, or else the sentence that sums it up. */
export function printResult({ json }: { json?: true }, response: Message, sentence: string): void {
  if (json) printJson(response);
  else print(sentence);
}

/** The same for a response with a secret, which alone goes to standard output. */
export function printSecret({ json }: { json?: true }, response: Message, remark: string, secret: string) {
  if (json) return printJson(response);
  note(remark);
  print(secret);
}

export function printTable<Row>(columns: Column<Row>[], rows: Row[]): void {
  if (rows.length === 0) return;
  const [headings, ...lines] = formatTable(columns, rows, terminalWidth());
  const isStyled = stdout.isTTY && stdout.hasColors();
  stdout.write(`${[isStyled ? `\x1b[1m${headings}\x1b[22m` : headings, ...lines].join('\n')}\n`);
}

/** Infinity when the output goes to a file or a pipe. */
export function terminalWidth(): number {
  return stdout.columns || Infinity;
}

/** A reader that has seen enough, as `head` has, ends the command quietly. */
export function surviveClosedPipes(): void {
  stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code === 'EPIPE') process.exit();
    note(`freshet: Cannot write the output: ${error.message}.`);
    process.exit(1);
  });
  // There is nowhere left to report this one.
  stderr.on('error', () => {});
}

const FRAMES = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const FRAME_MS = 100;
/** Work that is done sooner than this passes without a word. */
const QUIET_MS = 500;
const CLEAR_LINE = '\r\x1b[K';

/** Waits for `work`, showing a spinner on a terminal and one plain line elsewhere. */
export async function withProgress<T>(activity: string, work: Promise<T>): Promise<T> {
  const done = new AbortController();
  const shown = showProgress(printable(activity), done.signal);
  try {
    return await work;
  } finally {
    done.abort();
    await shown;
  }
}

async function showProgress(activity: string, signal: AbortSignal): Promise<void> {
  const startedAt = systemClock.now();
  await sleep(systemClock, QUIET_MS, signal);
  if (signal.aborted) return;
  if (!stderr.isTTY) return note(`${activity}…`);
  for (let frame = 0; !signal.aborted; frame++) {
    const seconds = Math.floor((systemClock.now() - startedAt) / SECOND);
    const line = `${FRAMES[frame % FRAMES.length]} ${seconds}s ${activity}`;
    stderr.write(CLEAR_LINE + truncate(line, (stderr.columns || Infinity) - 1));
    await sleep(systemClock, FRAME_MS, signal);
  }
  stderr.write(CLEAR_LINE);
}

export interface Listing<Row> {
  columns: Column<Row>[];
  /** Said when there is nothing to list. */
  whenEmpty: string;
  /** Sentences about a row, printed under the table. */
  remarks?(row: Row): string[];
}

/** Prints messages as JSON lines while they come, or as a table once all have. */
export async function printListing<Row extends Message>(
  { columns, whenEmpty, remarks = () => [] }: Listing<Row>,
  messages: AsyncIterable<Row>,
  { json }: { json?: true },
): Promise<void> {
  const rows: Row[] = [];
  for await (const message of messages) {
    if (json) printJson(message);
    else rows.push(message);
  }
  if (json) return;
  if (rows.length === 0) return note(whenEmpty);
  printTable(columns, rows);
  const lines = rows.flatMap(remarks);
  if (lines.length > 0) print();
  for (const line of lines) print(line);
}
