import { Tokenizer } from 'htmlparser2';
import { oneLine } from './characters.ts';
import { SEPARATORS } from './elements.ts';

const NOT_TEXT = new Set(['script', 'style', 'template', 'iframe', 'noembed', 'noframes']);
const ignore = () => {};

/** One line of plain text, with entities decoded once. Works on tokens, so nesting costs nothing. */
export function htmlToText(html: string): string {
  if (!/[<&]/.test(html)) return oneLine(html);

  let text = '';
  let skipping = '';
  const tokenizer = new Tokenizer(
    {},
    {
      ontext(start, end) {
        if (!skipping) text += html.slice(start, end);
      },
      ontextentity(codePoint) {
        if (!skipping) text += String.fromCodePoint(codePoint);
      },
      onopentagname(start, end) {
        const name = html.slice(start, end).toLowerCase();
        if (!skipping && NOT_TEXT.has(name)) skipping = name;
        if (SEPARATORS.has(name)) text += ' ';
      },
      onclosetag(start, end) {
        const name = html.slice(start, end).toLowerCase();
        if (name === skipping) skipping = '';
        if (SEPARATORS.has(name)) text += ' ';
      },
      onattribdata: ignore,
      onattribend: ignore,
      onattribentity: ignore,
      onattribname: ignore,
      oncdata: ignore,
      oncomment: ignore,
      ondeclaration: ignore,
      onend: ignore,
      onopentagend: ignore,
      onprocessinginstruction: ignore,
      onselfclosingtag: ignore,
    },
  );
  tokenizer.write(html);
  tokenizer.end();
  return oneLine(text);
}
