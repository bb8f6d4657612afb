import { Tokenizer } from 'htmlparser2';
import { oneLine } from '../characters.ts';
import { BLOCKS, names, RENAMED } from '../elements.ts';

const NOT_TEXT = new Set(['script', 'style', 'template', 'iframe', 'noembed', 'noframes']);
const SPACED = names('br td th img sup');
const separates = (name: string) => BLOCKS.has(RENAMED.get(name) ?? name) || SPACED.has(name);
const ignore = () => {};

/** One line of text from markup that is too complex for a tree. It works on tokens, so nesting costs nothing. */
export function flatText(html: string): string {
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
        if (separates(name)) text += ' ';
      },
      onclosetag(start, end) {
        const name = html.slice(start, end).toLowerCase();
        if (name === skipping) skipping = '';
        if (separates(name)) text += ' ';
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
