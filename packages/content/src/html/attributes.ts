/** A value may hold `<` only when its closing quote is plainly one; so a lost quote spoils just one tag. */
const quoted = (quote: string) =>
  String.raw`${quote}([^${quote}]*(?=${quote}(?:[\s/>]|[\w:-]+=["']))|[^${quote}<]*(?<!=))${quote}`;
const UNCLOSED = `["']([^"'<>]*)`;
/** Minified pages write `href=/blog/>`, so a slash after a folder's name, or alone, is the value's. */
const BARE = String.raw`((?:[^\s<>/]|\/(?!>)|(?<==|\/[\w-]+)\/){0,4096})`;
/** An attribute's name and then its value in one of four spellings, or the bracket that ends a tag. */
const ATTRIBUTE = new RegExp(
  String.raw`([^\s<>=/"']+)(?:\s*=\s*(?:${quoted('"')}|${quoted("'")}|${UNCLOSED}|${BARE}))?|[<>]`,
  'g',
);
const NO_ATTRIBUTES: ReadonlyMap<string, string> = new Map();

/**
 * Reads the rest of a start tag in XML or HTML, from just past its name up to `end`. Attributes go by their names in
 * lower case, and the first of a name counts. Quotes are optional, and a missing `>` is assumed before the next `<`.
 */
export function readAttributes(source: string, from: number, decode: (value: string) => string, syntax = ATTRIBUTE) {
  if (source[from] === '>') return { attributes: NO_ATTRIBUTES, isSelfClosing: false, end: from + 1 };
  const attributes = new Map<string, string>();
  syntax.lastIndex = from;
  for (let match = syntax.exec(source); match; match = syntax.exec(source)) {
    const name = match[1]?.toLowerCase();
    if (name === undefined) {
      const end = match[0] === '>' ? match.index + 1 : match.index;
      return { attributes, isSelfClosing: source[match.index - 1] === '/', end };
    }
    if (!attributes.has(name)) attributes.set(name, decode(match[2] ?? match[3] ?? match[4] ?? match[5] ?? ''));
  }
  return { attributes, isSelfClosing: false, end: source.length };
}
