import { extractArticle } from '../src/articles/article.ts';

export const PAGE_URL = 'https://paper.example/news/tides';
export const sentence = (n: number) =>
  `Reading ${n} came from the harbour gauge, which the keeper checks at dawn, and it stood higher than any in the old ledger.`;
export const sentences = (from: number, count: number) => Array.from({ length: count }, (_, i) => sentence(from + i));
export const paragraphs = (from: number, count: number) => `<p>${sentences(from, count).join('</p><p>')}</p>`;
export const prose = (count: number) => sentences(1, count).join('\n\n');

export const extract = (body: string, head = '') =>
  extractArticle(
    `<!doctype html><html><head><title>Spring tides</title>${head}</head><body>${body}</body></html>`,
    PAGE_URL,
  );
/** An article of eight paragraphs with `markup` after the fourth. */
export const around = (markup: string) =>
  extract(`<div class="story">${paragraphs(1, 4)}${markup}${paragraphs(5, 4)}</div>`);
/** An article of eight paragraphs with `markup` after the last. */
export const endingIn = (markup: string) => extract(`<div class="story">${paragraphs(1, 8)}${markup}</div>`);
