import { createRequire } from 'node:module';
import { workerData } from 'node:worker_threads';
import { Readability } from '@mozilla/readability';
import { extractArticle } from '../../../content/src/articles/article.ts';
import { PAGE_SITE } from '../content/prose.ts';
import { answerParent } from '../rig/scope.ts';
import { ratePerCpuSecond } from '../rig/timing.ts';
import type { Extraction, Extractor } from './parsing.ts';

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

async function extract(some: string[]): Promise<Extraction> {
  let withText = 0;
  const rate = await ratePerCpuSecond(some, (html) => textOf(html) && withText++);
  return { rate, withText };
}

answerParent(await extract(pages.slice(0, WARM_UP_PAGES)), extract);
