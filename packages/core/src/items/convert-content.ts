import { KB } from '@freshet/base/bytes';
import { MINUTE, SECOND, systemClock } from '@freshet/base/clock';
import { batchesOf, sumOf } from '@freshet/base/collections';
import { OverLimitError, threadPool } from '@freshet/base/threads';
import { textOfSanitized } from '@freshet/content/html';
import type { ConvertedContent, Formats } from '@freshet/content/html/markdown';
import type * as tasks from './convert-thread.ts';
import convertThread from './convert-thread.ts?thread';

const TIME_LIMIT = 10 * SECOND;
/** A call converts about this much at a time and then queues again, so that callers take turns. */
const BATCH_SIZE = 64 * KB;
/** Up to this size, making text takes about as long as the way to a thread and back. */
const SMALL_SIZE = 16 * KB;

/** Two, so that one huge item cannot hold up everyone. */
const threads = threadPool<typeof tasks>({ file: convertThread, maxThreads: 2, heapMb: 512, isBackground: true });

/**
 * Sanitised HTML as text and as Markdown, made off the main thread but for a little text. A format that is not asked
 * for is ''. Content that takes more than 10 s or 512 MB to write as Markdown loses its formatting there.
 */
export async function convertContent(
  contents: string[],
  formats: Formats,
  signal?: AbortSignal,
): Promise<ConvertedContent[]> {
  if (!formats.text && !formats.markdown) return contents.map(() => ({ contentText: '', contentMarkdown: '' }));
  if (!formats.markdown && sumOf(contents, (html) => html.length) <= SMALL_SIZE)
    return contents.map((html) => ({ contentText: textOfSanitized(html), contentMarkdown: '' }));
  const converted: ConvertedContent[] = [];
  for (const batch of batchesOf(contents, BATCH_SIZE, (html) => html.length)) {
    signal?.throwIfAborted();
    converted.push(...(await convert({ contents: batch, formats })));
  }
  return converted;
}

export async function convertToText(html: string): Promise<string> {
  const [converted] = await convertContent([html], { text: true, markdown: false });
  return converted?.contentText ?? '';
}

async function convert(batch: tasks.Batch): Promise<ConvertedContent[]> {
  try {
    return await threads.run('convertBatch', batch, { clock: systemClock, timeLimit: TIME_LIMIT });
  } catch (error) {
    // One item that is too costly to write must not fail its whole page, or stop a stream for good.
    if (!(error instanceof OverLimitError)) throw error;
    return threads.run('convertBatchPlainly', batch, { clock: systemClock, timeLimit: MINUTE });
  }
}
