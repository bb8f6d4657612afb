import { escapeHtml } from '@freshet/content/html';
import { bigramsOf, fold, isUnspaced, termOf, WordCursor } from '@freshet/content/words.ts';
import type { Phrase, Term } from './phrase.ts';
import { MAX_TEXT_LENGTH } from './vector.ts';

const SNIPPET_LENGTH = 200;
/** A cut moves this far to fall between words. */
const CUT_REACH = 20;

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

/** The terms of folded text, one for each position that a vector would give. */
function termsIn(folded: string): (Span & { term: string })[] {
  const terms = [];
  for (const cursor = new WordCursor(folded); cursor.next(); ) {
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
  const terms = termsIn(folded);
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
  const found = [
    searchText(item.contentText, anywhere),
    searchText(item.description, anywhere),
    searchText(item.title, inTitle),
  ].filter(({ text }) => text);
  // The title is shown beside the snippet anyway, so it stands in only for a body with no match at all.
  const [best] = found.toSorted((a, b) => Math.sign(b.stretch.phrases) - Math.sign(a.stretch.phrases));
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
