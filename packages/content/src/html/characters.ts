// biome-ignore lint/suspicious/noControlCharactersInRegex: these are the characters to remove
const CONTROLS = /[\0-\x08\x0b-\x1f\x7f-\x9f]/g;
const ESCAPES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

/** Text that a database and a terminal both accept: no lone surrogates, and no controls but tab and line feed. */
export function printable(text: string): string {
  return text.replace(CONTROLS, '').toWellFormed();
}

export function oneLine(text: string): string {
  return printable(text.replace(/[\t-\r\x85\u2028\u2029]/g, ' '))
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

export function escapeHtml(text: string): string {
  return text.replace(/[&<>"]/g, (character) => ESCAPES[character] ?? character);
}

/** Escapes text that stands between tags, where a quotation mark is harmless. */
export function escapeText(text: string): string {
  return /[&<>]/.test(text) ? text.replace(/[&<>]/g, (character) => ESCAPES[character] ?? character) : text;
}
