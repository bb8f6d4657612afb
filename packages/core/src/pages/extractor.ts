import { availableParallelism } from 'node:os';
import { type Clock, formatDuration } from '@freshet/base/clock';
import { OverLimitError, threadPool } from '@freshet/base/threads';
import { FetchError, type LaneName } from '@freshet/net';
import type * as tasks from './extract-thread.ts';
import extractThread from './extract-thread.ts?thread';

const MAX_HEAP_MB = 512;
const POOL = { file: extractThread, maxThreads: Math.min(Math.max(availableParallelism(), 2), 4), heapMb: MAX_HEAP_MB };

// Apart, so that nobody waits behind a backlog of full text.
const onDemand = threadPool<typeof tasks>(POOL);
const background = threadPool<typeof tasks>({ ...POOL, isBackground: true });

/** Extracts a page's article off the main thread. */
export async function extractInThread(page: tasks.Page, lane: LaneName, limits: { clock: Clock; timeLimit: number }) {
  const threads = lane === 'on_demand' ? onDemand : background;
  const extracted = await threads.run('extract', page, limits).catch((error: unknown) => {
    if (!(error instanceof OverLimitError || error instanceof RangeError)) throw error;
    const message = `the page is too complex to extract in ${formatDuration(limits.timeLimit)} and ${MAX_HEAP_MB} MB`;
    throw new FetchError('CONTENT_TOO_LARGE', message);
  });
  if ('misfit' in extracted) {
    throw new FetchError(
      'CHARSET',
      `the page ${extracted.misfit}; until its publisher corrects the charset, read it at its own address`,
    );
  }
  const { pageHasText, ...article } = extracted;
  if (pageHasText && !article.contentText) {
    throw new FetchError('WRONG_CONTENT', 'the page has no article text, only such things as navigation and notices');
  }
  return article;
}
