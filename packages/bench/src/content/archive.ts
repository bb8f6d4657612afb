import { sanitize } from '@freshet/content/html';
import { searchVector } from '@freshet/core/search';
import { articleHtml, headline, sentence, VOCABULARY } from './prose.ts';
import { Random, times } from './random.ts';

/** A loopback port that nothing serves. The archive's feeds are never polled. */
export const ARCHIVE_SITE = 'http://127.0.0.1:1';

/** The newest items are of full length. A million of those would be some 8 GB and far longer to index. */
export const LONG_TEXTS = 200;
/** Older items repeat these, which have a title and two sentences. */
export const SHORT_TEXTS = 10_000;

export type ArchiveText = Record<'title' | 'description' | 'html' | 'search', string> & { number: number };

export function generateArchiveTexts(): ArchiveText[] {
  return times(LONG_TEXTS + SHORT_TEXTS, (number) => {
    const random = new Random(`archive ${number}`);
    const title = headline(random);
    const description = sentence(random);
    const rest = number < LONG_TEXTS ? articleHtml(random, ARCHIVE_SITE, random.between(3, 10)) : sentence(random);
    const { html, text } = sanitize(`<p>${description}</p>${rest}`, ARCHIVE_SITE);
    return { number, title, description, html, search: searchVector({ title, description, contentText: text }) };
  });
}

/** Finds the words that are in the nearest to a given share of the archive's items. It gives no word twice. */
export function wordFinder(texts: ArchiveText[]): (share: number, count?: number) => string[] {
  const counts = new Map<string, number>();
  for (const { search } of texts.slice(LONG_TEXTS)) {
    for (const [word] of search.matchAll(/[a-z]+/g)) counts.set(word, (counts.get(word) ?? 0) + 1);
  }
  return (share, count = 1) => {
    const distance = (word: string) => Math.abs((counts.get(word) as number) - share * SHORT_TEXTS);
    const words = VOCABULARY.filter((word) => counts.has(word))
      .sort((a, b) => distance(a) - distance(b))
      .slice(0, count);
    for (const word of words) counts.delete(word);
    return words;
  };
}
