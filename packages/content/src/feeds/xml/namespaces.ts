/** Keyed without scheme, `www.`, case or closing punctuation, all of which publishers get wrong. */
const USUAL_PREFIXES = new Map([
  ['w3.org/2005/atom', 'atom'],
  ['purl.org/atom/ns', 'atom'],
  ['purl.org/rss/1.0', ''],
  ['my.netscape.com/rdf/simple/0.9', ''],
  ['backend.userland.com/rss2', ''],
  ['w3.org/1999/02/22-rdf-syntax-ns', 'rdf'],
  ['purl.org/rss/1.0/modules/content', 'content'],
  ['purl.org/dc/elements/1.0', 'dc'],
  ['purl.org/dc/elements/1.1', 'dc'],
  ['purl.org/dc/terms', 'dcterms'],
  ['purl.oclc.org/net/rss_2.0/enc', 'enc'],
  ['search.yahoo.com/mrss', 'media'],
  ['video.search.yahoo.com/mrss', 'media'],
  ['rssboard.org/media-rss', 'media'],
  ['itunes.com/dtds/podcast-1.0.dtd', 'itunes'],
  ['podcastindex.org/namespace/1.0', 'podcast'],
  ['github.com/podcastindex-org/podcast-namespace/blob/main/docs/1.0.md', 'podcast'],
  ['purl.org/atompub/tombstones/1.0', 'at'],
  ['hatena.ne.jp/info/xmlns', 'hatena'],
  ['rssnamespace.org/feedburner/ext/1.0', 'feedburner'],
  ['w3.org/1999/xhtml', 'xhtml'],
]);

/** The usual prefix for each prefix that one element declares, and the declarations around it. */
export interface Scope {
  prefixes: Map<string, string>;
  outer: Scope | undefined;
}

export function scopeWith(attributes: ReadonlyMap<string, string>, outer: Scope | undefined): Scope | undefined {
  let scope = outer;
  for (const [name, uri] of attributes) {
    if (name !== 'xmlns' && !name.startsWith('xmlns:')) continue;
    if (!scope || scope === outer) scope = { prefixes: new Map(), outer };
    const prefix = name.slice('xmlns:'.length);
    const key = uri.toLowerCase().replace(/^https?:\/\/(www\.)?|[/#]$/g, '');
    scope.prefixes.set(prefix, USUAL_PREFIXES.get(key) ?? prefix);
  }
  return scope;
}

/**
 * A name with its namespace's usual prefix, or with none when that is `corePrefix`, the format's own.
 * An undeclared prefix is taken to be the usual one.
 */
export function usualName(name: string, scope: Scope | undefined, corePrefix: string): string {
  const colon = name.indexOf(':');
  const prefix = usualPrefix(name.slice(0, Math.max(colon, 0)), scope);
  const local = name.slice(colon + 1);
  return prefix === '' || prefix === corePrefix ? local : `${prefix}:${local}`;
}

/** Atom's attributes take no prefix, but some serialisers give them their element's. */
export function withoutAtomPrefixes(
  attributes: ReadonlyMap<string, string>,
  scope: Scope | undefined,
): ReadonlyMap<string, string> {
  const plainName = (name: string) =>
    name.replace(/^([^:]+):/, (written, prefix) => (usualPrefix(prefix, scope) === 'atom' ? '' : written));
  for (const name of attributes.keys()) {
    if (name.includes(':')) return new Map([...attributes].map(([key, value]) => [plainName(key), value]));
  }
  return attributes;
}

export function usualPrefix(prefix: string, scope: Scope | undefined): string {
  return scope ? (scope.prefixes.get(prefix) ?? usualPrefix(prefix, scope.outer)) : prefix;
}
