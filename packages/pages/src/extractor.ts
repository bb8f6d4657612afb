import { availableParallelism } from 'node:os';
import { type Clock, formatDuration, MINUTE } from '@freshet/clock';
import { FetchError } from '@freshet/fetch';
import pLimit from 'p-limit';
import { Piscina } from 'piscina';
import type { ExtractedArticle } from './extract/article.ts';
import type { Page } from './extract-thread.ts';
import extractThread from './extract-thread.ts?thread';

const THREADS = Math.min(Math.max(availableParallelism(), 2), 4);
const MAX_HEAP_MB = 512;

/** Extracts off the main thread. A page that takes too much time or memory costs its thread, and nothing else. */
export function startExtractor(clock: Clock, timeLimit: number) {
  const pool = new Piscina({
    filename: extractThread,
    minThreads: 0,
    maxThreads: THREADS,
    idleTimeout: MINUTE,
    resourceLimits: { maxOldGenerationSizeMb: MAX_HEAP_MB },
  });
  // Pages queue here rather than in the pool, so that waiting does not use up their time.
  const thread = pLimit(THREADS);

  async function run(page: Page): Promise<ExtractedArticle> {
    const overtime = new AbortController();
    const cancelTimer = clock.after(timeLimit, () => overtime.abort());
    try {
      return await pool.run(page, { name: 'extract', signal: overtime.signal });
    } catch (error) {
      const isOutOfMemory = error instanceof Error && 'code' in error && error.code === 'ERR_WORKER_OUT_OF_MEMORY';
      if (!overtime.signal.aborted && !isOutOfMemory && !(error instanceof RangeError)) throw error;
      throw new FetchError(
        'too_large',
        `the page is too complex to extract in ${formatDuration(timeLimit)} and ${MAX_HEAP_MB} MB`,
      );
    } finally {
      cancelTimer();
    }
  }

  async function extract(page: Page) {
    const { pageHasText, ...article } = await thread(() => run(page));
    if (pageHasText && !article.contentText) {
      throw new FetchError('wrong_type', 'the page has no article text, only such things as navigation and notices');
    }
    return article;
  }

  return {
    extract,
    close: () => pool.destroy(),
  };
}
