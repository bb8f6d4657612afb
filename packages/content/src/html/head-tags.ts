import { decodeHTMLAttribute } from 'entities';

/**
 * Comments, scripts and styles are matched only to be stepped over. Each branch accepts the end of the input, so
 * nothing is scanned twice. This is several times quicker than tokenising a whole page for a handful of tags.
 */
const LANDMARK =
  /<!--.*?(?:-->|$)|<(script|style)[\s>].*?(?:<\/\1|$)|<(meta|link|base|\/head)(?=[\s/>])((?:[^>=]+|=\s*(?:"[^"]*"?|'[^']*'?)?)*)(>?)/gis;
const ATTRIBUTE = /([^\s=/]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S*)))?/g;

/** A page's `meta`, `link` and `base` tags, and the end of its head as `/head`. */
export function* scanTags(html: string): Generator<{ name: string; attributes: Map<string, string> }> {
  for (const [, , name, source = '', end] of html.matchAll(LANDMARK)) {
    if (!name || !end) continue;
    const attributes = new Map<string, string>();
    for (const [, key = '', doubleQuoted, singleQuoted, bare] of source.matchAll(ATTRIBUTE)) {
      attributes.set(key.toLowerCase(), decodeHTMLAttribute(doubleQuoted ?? singleQuoted ?? bare ?? ''));
    }
    yield { name: name.toLowerCase(), attributes };
  }
}
