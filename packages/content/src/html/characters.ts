// biome-ignore lint/suspicious/noControlCharactersInRegex: these are the characters to remove
const CONTROLS = /[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ufffe\uffff]/g;
const ESCAPES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

/** Well-formed Unicode whose only control characters are tabs and line ends. */
export const storable = (text: string): string => text.replace(CONTROLS, '').toWellFormed();

/** Storable text without carriage returns, which a terminal would obey. */
export const printable = (text: string): string => storable(text).replaceAll('\r', '');

export function oneLine(text: string): string {
  return storable(text.replace(/[\t-\r\x85\u2028\u2029]/g, ' '))
    .replace(/[ \xa0]{2,}|\xa0/g, ' ')
    .trim();
}

/** Text with HTML's white space as a browser draws it. */
export function singleSpaced(text: string): string {
  return text.replace(/[ \t\n\f\r]{2,}|[\t\n\f\r]/g, ' ');
}

/** Text with each run of any white space as one space, and none at its ends. */
export const squeezed = (text: string): string => text.replace(/\s+/g, ' ').trim();

/** The start of a text, cut between characters. */
export const startOf = (text: string, length: number): string => text.slice(0, length).replace(/[\ud800-\udbff]$/, '');

const escapeCharacter = (character: string) => ESCAPES[character] ?? character;

export const escapeHtml = (text: string): string => text.replace(/[&<>"]/g, escapeCharacter);

/** Escapes text that stands between tags, where a quotation mark is harmless. */
export const escapeText = (text: string): string =>
  /[&<>]/.test(text) ? text.replace(/[&<>]/g, escapeCharacter) : text;
