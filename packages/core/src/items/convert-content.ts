import { MINUTE, SECOND, systemClock } from '@freshet/base/clock';
import { threadPool } from '@freshet/base/threads';
import type * as tasks from './convert-thread.ts';
import convertThread from './convert-thread.ts?thread';

export interface ConvertedContent {
  contentText: string;
  contentMarkdown: string;
}

const TIME_LIMIT = 10 * SECOND;
/** A call converts about this much at a time and then queues again, so that callers take turns. */
const BATCH_SIZE = 64 * 1024;

/** Two, so that one huge item cannot hold up everyone. */
const threads = threadPool<typeof tasks>({ file: convertThread, maxThreads: 2, heapMb: 512 });

/**
 * Sanitised HTML as text and as Markdown, made off the main thread. A format that is not asked for is ''. Content that
 * takes more than 10 s or 512 MB to write as Markdown loses its formatting there.
 */
export async function convertContent(
  contents: string[],
  { text, markdown }: { text: boolean; markdown: boolean },
): Promise<ConvertedContent[]> {
  if (!text && !markdown) return contents.map(() => ({ contentText: '', contentMarkdown: '' }));
  const converted: ConvertedContent[] = [];
  for (const batch of inBatches(contents)) {
    converted.push(...(await convert({ contents: batch, text, markdown })));
  }
  return converted;
}

function* inBatches(contents: string[]): Generator<string[]> {
  let batch: string[] = [];
  let size = 0;
  for (const html of contents) {
    if (batch.length > 0 && size + html.length > BATCH_SIZE) {
      yield batch;
      batch = [];
      size = 0;
    }
    batch.push(html);
    size += html.length;
  }
  if (batch.length > 0) yield batch;
}

function convert(conversion: tasks.Conversion): Promise<ConvertedContent[]> {
  // One item that the library cannot write must not fail its whole page, or stop a stream for good.
  return threads
    .run('convert', conversion, { clock: systemClock, timeLimit: TIME_LIMIT })
    .catch(() => threads.run('convertPlainly', conversion, { clock: systemClock, timeLimit: MINUTE }));
}
