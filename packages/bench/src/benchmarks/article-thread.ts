import { createRequire } from 'node:module';
import { parentPort, workerData } from 'node:worker_threads';
import { Readability } from '@mozilla/readability';
import { extractArticle } from '../../../content/src/articles/article.ts';
import { PAGE_SITE } from '../content/page.ts';
import type { Extraction, Extractor } from './article.ts';

const PAGE_URL = `${PAGE_SITE}/article`;
const WARM_UP_PAGES = 20;

function loadReadability() {
  // jsdom reads its own files, so it cannot be bundled. As set up here, it runs no script and loads no resource.
  const { JSDOM, VirtualConsole }: typeof import('jsdom') = createRequire(import.meta.url)('jsdom');
  return (html: string) => {
    const { window } = new JSDOM(html, { url: PAGE_URL, virtualConsole: new VirtualConsole() });
    const text = new Readability(window.document).parse()?.textContent;
    window.close();
    return text;
  };
}

const { extractor, pages } = workerData as { extractor: Extractor; pages: string[] };
const textOf =
  extractor === 'freshet' ? (html: string) => extractArticle(html, PAGE_URL).contentText : loadReadability();

/** The CPU time is the whole process's, so that it includes the garbage collector's threads. */
async function extract(some: string[]): Promise<Extraction> {
  const before = process.cpuUsage();
  let withText = 0;
  for (const html of some) {
    if (textOf(html)) withText++;
    // jsdom lets go of a window only on a later turn of the event loop.
    await new Promise(setImmediate);
  }
  const { user, system } = process.cpuUsage(before);
  return { rate: some.length / ((user + system) / 1e6), withText };
}

parentPort?.on('message', async (some: string[]) => parentPort?.postMessage(await extract(some)));
parentPort?.postMessage(await extract(pages.slice(0, WARM_UP_PAGES)));
