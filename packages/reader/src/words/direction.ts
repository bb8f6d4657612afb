const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}]/u;
const RIGHT_TO_LEFT_LANGUAGE = /^(ar|he|iw|fa|ur|yi|ps|sd|ug|dv|ckb|syr|nqo)\b/i;
/** Under a half, since such texts name products and people in Latin letters. */
const LEAST_SHARE = 0.4;

const wordsOf = (text: string) => text.match(/\p{L}[\p{L}\p{M}]*/gu) ?? [];

/**
 * Which way a text runs. `dir="auto"` goes by the first letter alone, which is often that of a Latin name. A text that
 * mixes scripts goes by its language or by most words of `whole`, of which it is a part. Unset when it has no letters.
 */
export function directionOf(text: string, language = '', whole = text): 'ltr' | 'rtl' | undefined {
  if (!RIGHT_TO_LEFT.test(text)) return /\p{L}/u.test(text) ? 'ltr' : undefined;
  return RIGHT_TO_LEFT_LANGUAGE.test(language) || [text, whole].some(isMostlyRightToLeft) ? 'rtl' : 'ltr';
}

function isMostlyRightToLeft(text: string): boolean {
  const words = wordsOf(text);
  return words.filter((word) => RIGHT_TO_LEFT.test(word)).length >= LEAST_SHARE * words.length;
}

/** Which way an item's title or description runs. */
export const directionIn = (item: { title: string; description: string; language: string } | undefined, text = '') =>
  directionOf(text, item?.language, `${item?.title} ${item?.description}`);
