import { SECOND, sleep, systemClock } from '@freshet/base/clock';
import { note } from './output.ts';
import { printable, truncate } from './text.ts';

const FRAMES = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const FRAME_MS = 100;
/** Work that is done sooner than this passes without a word. */
const QUIET_MS = 500;
const CLEAR_LINE = '\r\x1b[K';

/** Waits for `work`, showing a spinner on a terminal and one plain line elsewhere. */
export async function withProgress<T>(activity: string, work: Promise<T>): Promise<T> {
  const done = new AbortController();
  const shown = show(printable(activity), done.signal);
  try {
    return await work;
  } finally {
    done.abort();
    await shown;
  }
}

async function show(activity: string, signal: AbortSignal): Promise<void> {
  const { stderr } = process;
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
