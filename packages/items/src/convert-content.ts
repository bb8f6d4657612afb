import { MINUTE, SECOND } from '@freshet/clock';
import pLimit from 'p-limit';
import { Piscina } from 'piscina';
import type { Conversion } from './convert-thread.ts';
import convertThread from './convert-thread.ts?thread';

export interface ConvertedContent {
  contentText: string;
  contentMarkdown: string;
}

/** Two, so that one huge item cannot hold up everyone. */
const THREADS = 2;
const MAX_HEAP_MB = 512;
const TIME_LIMIT = 10 * SECOND;
/** A call converts about this much at a time and then queues again, so that callers take turns. */
const BATCH_SIZE = 64 * 1024;

/** Conversion is a pure function, so a process has one pool. It has no thread until needed, and holds no process open. */
let pool: Piscina | undefined;
const inThread = pLimit(THREADS);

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
    converted.push(...(await inThread(() => convert({ contents: batch, text, markdown }))));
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

async function convert(conversion: Conversion): Promise<ConvertedContent[]> {
  pool ??= new Piscina({
    filename: convertThread,
    minThreads: 0,
    maxThreads: THREADS,
    idleTimeout: MINUTE,
    resourceLimits: { maxOldGenerationSizeMb: MAX_HEAP_MB },
  });
  try {
    return await pool.run(conversion, { name: 'convert', signal: AbortSignal.timeout(TIME_LIMIT) });
  } catch {
    // One item that the library cannot write must not fail its whole page, or stop a stream for good.
    return pool.run(conversion, { name: 'convertPlainly' });
  }
}
