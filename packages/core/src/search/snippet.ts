import { escapeHtml } from '@freshet/content/html';
import { bigramsOf, fold, isUnspaced, termOf, WordCursor } from '@freshet/content/words.ts';
import type { Phrase, Term } from './phrase.ts';
import { MAX_TEXT_LENGTH } from './vector.ts';

const SNIPPET_LENGTH = 200;
/** A cut moves this far to fall between words. */
const CUT_REACH = 20;
/** A phrase that takes more characters than this may go unmarked. */
const PHRASE_REACH = 1000;

interface Span {
  start: number;
  end: number;
}

type Match = Span & { phrase: Phrase };

/** A character beyond ASCII, with the marks, voicing signs and Korean letters that folding joins to it. */
const CLUSTER = /[^\0-\x7f](?:\p{M}|[ﾞﾟ]|[\u1160-\u11ff])*/gu;

/** The text as the index sees it, and the way back from a place in that to the same place in the text. */
function foldTraceably(text: string): { folded: string; placeInText(place: number): number } {
  const known = new Map<string, string>();
  /** The end of each cluster whose length changes. */
  const shifts = [{ inFolded: 0, inText: 0 }];
  let growth = 0;
  const folded = text.replace(CLUSTER, (cluster, start: number) => {
    const plain = known.get(cluster) ?? fold(cluster);
    known.set(cluster, plain);
    if (plain.length === cluster.length) return plain;
    growth += plain.length - cluster.length;
    shifts.push({ inFolded: start + cluster.length + growth, inText: start + cluster.length });
    return plain;
  });
  function placeInText(place: number): number {
    const index = shifts.findLastIndex((shift) => shift.inFolded <= place);
    const { inFolded = 0, inText = 0 } = shifts[index] ?? {};
    return Math.min(inText + place - inFolded, shifts[index + 1]?.inText ?? text.length);
  }
  return { folded: folded.toLowerCase(), placeInText };
}

/** The parts of folded text in which a phrase may stand. Splitting all of it into words would take far longer. */
function* partsNear(folded: string, phrases: Phrase[]): Generator<Span> {
  const firstForms = phrases.flatMap(({ terms }) => terms[0]?.forms ?? []);
  // A form is made of a word's characters, but for the signs of C++ and the mark of a character that was cut.
  const start = new RegExp(firstForms.map((form) => form.replace(/[+\ufffd].*/, '')).join('|'), 'g');
  const reach = phrases.some(({ terms }) => terms.length > 1) ? PHRASE_REACH : 0;
  let part = { start: 0, end: 0 };
  for (const { index } of folded.matchAll(start)) {
    if (index + reach < part.end) continue;
    const end = folded.indexOf(' ', index + reach) + 1 || Infinity;
    if (index < part.end) part.end = end;
    else {
      yield part;
      part = { start: folded.lastIndexOf(' ', index) + 1, end };
    }
  }
  yield part;
}

/** The terms of a part of folded text, one for each position that a vector would give. */
function termsIn(folded: string, part: Span): (Span & { term: string })[] {
  const terms = [];
  const cursor = new WordCursor(folded);
  for (cursor.end = part.start; cursor.end < part.end && cursor.next() && cursor.start < part.end; ) {
    let { start } = cursor;
    if (!cursor.isUnspaced) terms.push({ start, end: cursor.end, term: termOf(cursor.word) });
    else
      for (const term of bigramsOf(cursor.word)) {
        terms.push({ start, end: start + term.length, term });
        start += (term.codePointAt(0) ?? 0) > 0xffff ? 2 : 1;
      }
  }
  return terms;
}

const fits = ({ forms, isPrefix }: Term, term: string) =>
  isPrefix ? term.startsWith(forms[0] ?? '') : forms.includes(term);

/** Where the phrases stand in folded text, in order. */
function findMatches(folded: string, phrases: Phrase[]): Match[] {
  if (!folded) return [];
  const terms = [...partsNear(folded, phrases)].flatMap((part) => termsIn(folded, part));
  const matches: Match[] = [];
  terms.forEach(({ start }, position) => {
    for (const phrase of phrases) {
      let [next, end] = [position, start];
      const isThere = phrase.terms.every((wanted) => {
        const found = terms[next];
        if (!found || !fits(wanted, found.term)) return false;
        next += wanted.width;
        // One Chinese character is looked for as the start of a pair, and marked alone.
        end = wanted.isPrefix && isUnspaced(found.term) ? found.start + (wanted.forms[0]?.length ?? 0) : found.end;
        return true;
      });
      if (isThere) matches.push({ start, end, phrase });
    }
  });
  return matches;
}

/** The first stretch of a snippet's length that holds the most different phrases, from its first match to its last. */
function bestStretch(matches: Match[]): Span & { phrases: number } {
  let best = { start: 0, end: 0, phrases: 0 };
  const latest = new Map<Phrase, number>();
  for (const { start, end, phrase } of matches) {
    latest.set(phrase, start);
    for (const [earlier, place] of latest) if (place < start && end - place > SNIPPET_LENGTH) latest.delete(earlier);
    if (latest.size > best.phrases) best = { start: Math.min(...latest.values()), end, phrases: latest.size };
  }
  return best;
}

/** A snippet's length of the text with `middle` in its middle, cut between words where spaces allow. */
function around(text: string, middle: Span): Span {
  const margin = Math.max(0, Math.floor((SNIPPET_LENGTH - (middle.end - middle.start)) / 2));
  const start = Math.max(0, Math.min(middle.start - margin, text.length - SNIPPET_LENGTH));
  const end = Math.min(text.length, start + SNIPPET_LENGTH);
  const splitsPair = (place: number) => /[\udc00-\udfff]/.test(text.charAt(place));
  const before = text.slice(start, Math.min(start + CUT_REACH, middle.start)).search(/\s/);
  const after = text.slice(end, end + CUT_REACH).search(/\s|$/);
  return {
    start: start > 0 && before >= 0 ? start + before + 1 : start - Number(splitsPair(start)),
    end: after < CUT_REACH ? end + after : end + Number(splitsPair(end)),
  };
}

function searchText(text: string, phrases: Phrase[]) {
  const { folded, placeInText } = foldTraceably(phrases.length > 0 ? text.slice(0, MAX_TEXT_LENGTH) : '');
  const matches = findMatches(folded, phrases);
  return { text, matches, stretch: bestStretch(matches), placeInText };
}

/** Some 200 characters round the best match, or else the start of the text. Its only tag is `<mark>`. */
export function snippetOf(item: Record<'title' | 'description' | 'contentText', string>, phrases: Phrase[]): string {
  const anywhere = phrases.filter(({ field }) => !field);
  const inTitle = phrases.filter(({ field }) => !field || field === 'title');
  let best: ReturnType<typeof searchText> | undefined;
  // The title is shown beside the snippet anyway, so it stands in only for a body with no match at all.
  for (const [text, wanted] of [
    [item.contentText, anywhere],
    [item.description, anywhere],
    [item.title, inTitle],
  ] as const) {
    if (!text || best?.matches.length) continue;
    const found = searchText(text, wanted);
    if (!best || found.matches.length > 0) best = found;
  }
  if (!best) return '';

  const { text, matches, stretch, placeInText } = best;
  const shown = around(text, { start: placeInText(stretch.start), end: placeInText(stretch.end) });
  const escaped = (start: number, end: number) => escapeHtml(text.slice(start, end).replace(/\s+/g, ' '));
  let [html, written] = ['', shown.start];
  for (const match of matches) {
    if (Math.abs(match.start - stretch.start) > 2 * SNIPPET_LENGTH) continue;
    const [start, end] = [Math.max(written, placeInText(match.start)), Math.min(shown.end, placeInText(match.end))];
    if (start >= end) continue;
    html += `${escaped(written, start)}<mark>${escaped(start, end)}</mark>`;
    written = end;
  }
  html = (html + escaped(written, shown.end)).replaceAll('</mark><mark>', '').trim().toWellFormed();
  return `${shown.start > 0 ? '…' : ''}${html}${shown.end < text.length ? '…' : ''}`;
}
