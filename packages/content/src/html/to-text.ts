import { oneLine } from './characters.ts';
import { rewrite } from './clean/rewriter.ts';
import { parseHtml, unlessTooComplex } from './parse.ts';
import { flatText } from './text/flat.ts';
import { layOut } from './text/layout.ts';

/** Text shows no URL, but a relative link must still count as a link. */
const ANY_BASE = 'https://base.invalid/';

/** Any HTML as plain text, with a blank line between blocks. */
export function htmlToParagraphs(html: string): string {
  return unlessTooComplex(
    () => layOut(rewrite(parseHtml(html), ANY_BASE)),
    () => flatText(html),
  );
}

/** Any HTML as one line of plain text, with entities decoded once. */
export function htmlToText(html: string): string {
  return oneLine(/[<&]/.test(html) ? htmlToParagraphs(html) : html);
}
