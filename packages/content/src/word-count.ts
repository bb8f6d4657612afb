const UNSPACED_RUN = /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}ー\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Mymr}]{1,500}/gu;
const WORD = /[\p{L}\p{N}]\S*/gu;
const ASCII_WORD = /[a-z\d]\S*/gi;
/** Anything but ASCII, and the spaces and punctuation of typeset English. */
const OTHER_SCRIPT = /[^\0-\x7f\xa0\u2000-\u206f]/;

let segmenter: Intl.Segmenter | undefined;

function countMatches(pattern: RegExp, text: string): number {
  let count = 0;
  while (pattern.test(text)) count++;
  return count;
}

/** Words as a reader would count them. Only scripts without spaces need the dictionary, which is slow. */
export function countWords(text: string): number {
  if (!OTHER_SCRIPT.test(text)) return countMatches(ASCII_WORD, text);
  let count = 0;
  const spaced = text.replace(UNSPACED_RUN, (run) => {
    segmenter ??= new Intl.Segmenter('en', { granularity: 'word' });
    for (const _word of segmenter.segment(run)) count++;
    return ' ';
  });
  return count + countMatches(WORD, spaced);
}
