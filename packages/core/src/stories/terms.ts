import { sumOf } from '@freshet/base/collections';
import { bigramsOf, isUnspaced, wordsOf } from '@freshet/content/words.ts';
import { LRUCache } from 'lru-cache';

/** A word of a headline, or a pair of characters where words are not spaced. */
export interface Term {
  text: string;
  /** How much it says of the event, before it is known how common it is. */
  weight: number;
  /** How far sharing it goes towards sharing a word that names something: from 0 to 1. */
  evidence: number;
  mayBeName?: boolean;
}

const MAX_TEXT_LENGTH = 300;
const MAX_TERMS = 32;
/** Words that start alike mostly mean alike, in any language that inflects their ends. */
const STEM_LENGTH = 6;

const setOf = (words: string) => new Set(words.split(/\s+/));

/** English, and the commonest of other European languages. The rest are known by being short, or common in the index. */
const FUNCTION_WORDS = setOf(`a an the and or but of to in on at for from by with as is are was were be been has have
  had do does did it its this that these those he she they we you i his her their our your my me him them us s t not no
  will would can could may might should about after before over into out up down off than then so if how why what who
  when where which new says say said just more most all get gets
  der die das den dem des und ein eine einen mit von fur auf aus bei nach ist sich nicht les une pour dans sur avec par
  est que qui pas aux los las del una con por para tras dos uma com nao della nel che het een van voor`);

/** A feed's posts that share one of these are a series. */
const SERIES_WORDS = setOf(`changelog daily digest edition ep episode forecast horoscope monthly newsletter
  podcast release released roundup version vol weather weekly リリース バージョン エピソード 天気 予報 天气 预报 版本`);

/** They say what kind of post it is, and not what happened. */
const FORMAT_WORDS = new Set([
  ...SERIES_WORDS,
  ...setOf(`announcing available issue news notes now part today tomorrow update updates video week
    ニュース アップデート 気予 气预 发布 更新 今日 明日`),
]);

const NUMBER = /^v?\d+(?:[.,]\d+)*$/i;
const YEAR = /^(?:19|20)\d\d$/;
const TOKEN = /v?\d+(?:[.,]\d+)+|[\p{L}\p{N}\p{M}]+(?:\+\+|#)?/giu;
/** Hiragana, which is mostly grammar, is left out. */
const UNSPACED_PART =
  /[\p{sc=Han}\p{sc=Hang}]+|[\p{sc=Kana}ー]{2,}|[^\p{sc=Han}\p{sc=Hang}\p{sc=Kana}\p{sc=Hira}ー]+/gu;
const KATAKANA = /^\p{sc=Kana}/u;
const IDEOGRAPH_OR_HANGUL = /^[\p{sc=Han}\p{sc=Hang}]/u;
/** A news agency's count of its revisions. */
const REVISION = /^(?:UPDATE|WRAPUP) \d+-/;

const segmenter = new Intl.Segmenter(undefined, { granularity: 'word' });

/** As much of a text as is compared, with one width for digits and letters. */
export const clip = (text: string): string =>
  text.normalize('NFKC').replace(REVISION, '').slice(0, MAX_TEXT_LENGTH).toWellFormed();

/** The words and numbers of a text, as written. */
export const tokensOf = (text: string): string[] => text.match(TOKEN) ?? [];

export const isNumber = (token: string): boolean => NUMBER.test(token);

const stemOf = (word: string) =>
  word
    .replace(/(?<=...)(?:ing|ed|es|e|(?<!s)s)$/, '')
    .slice(0, STEM_LENGTH)
    .toWellFormed();

const SERIES_TERMS = new Set([...SERIES_WORDS].map(stemOf));

export const marksSeries = (term: Term): boolean => term.evidence === 0 && SERIES_TERMS.has(term.text);

function unspacedTerms(part: string): Term[] {
  const term = (text: string, weight: number, evidence: number) =>
    FORMAT_WORDS.has(text) ? { text, weight: 0.5, evidence: 0 } : { text, weight, evidence };
  if (KATAKANA.test(part)) return [term(part, 1.3, 1)];
  if (!IDEOGRAPH_OR_HANGUL.test(part)) return [...segmenter.segment(part)].map(({ segment }) => term(segment, 1, 0.5));
  const pairs = bigramsOf(part).slice(0, -1);
  if (pairs.length === 0) return [term(part, 0.5, 0)];
  // Pairs overlap, so a long name has several; a pair that stands alone is a whole word.
  return pairs.map((pair) => term(pair, 1, pairs.length === 1 ? 0.75 : 0.5));
}

function termsOfToken(token: string): Term[] {
  if (isNumber(token)) {
    const text = token.replace(/^v|,|(?<=\.\d+)\.0$/gi, '');
    return [{ text, weight: 0.6, evidence: text.length > 2 && !YEAR.test(text) ? 1 : 0 }];
  }
  return wordsOf(token).flatMap((word) => {
    if (isUnspaced(word)) return (word.match(UNSPACED_PART) ?? []).flatMap(unspacedTerms);
    if (FUNCTION_WORDS.has(word)) return [];
    if (isNumber(word)) return { text: word, weight: 0.6, evidence: 0 };
    const text = stemOf(word);
    if (FORMAT_WORDS.has(word)) return { text, weight: 0.5, evidence: 0 };
    // Names have capitals, and say most.
    if (!/^\p{Ll}+$/u.test(token)) return { text, weight: 1, evidence: 1, mayBeName: true };
    return word.length > 2 ? { text, weight: 0.7, evidence: 1 } : { text, weight: 0.5, evidence: 0 };
  });
}

/** Most of a text's words are among the commonest few thousand, and telling a word's terms takes several patterns. */
const termsByToken = new LRUCache<string, Term[]>({ max: 4096 });

/** A text's distinct terms. Earlier ones weigh more, since a headline leads with its subject. */
export function termsOf(text: string): Term[] {
  const terms: Term[] = [];
  for (const token of tokensOf(clip(text))) {
    let ofToken = termsByToken.get(token);
    if (!ofToken) {
      ofToken = termsOfToken(token);
      termsByToken.set(token, ofToken);
    }
    for (const { text, weight, evidence, mayBeName } of ofToken) {
      if (terms.length === MAX_TERMS || terms.some((term) => term.text === text)) continue;
      terms.push({ text, weight: weight * Math.max(1 - 0.03 * terms.length, 0.7), evidence, mayBeName });
    }
  }
  return terms;
}

/** Fewer words in common than this are a shared name or topic. */
export const ENOUGH_EVIDENCE = 2;

export const evidenceIn = (terms: Term[]): number => sumOf(terms, (term) => term.evidence);
