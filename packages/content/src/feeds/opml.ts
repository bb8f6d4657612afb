import { toUtf8 } from '../charset.ts';
import { readAttributes } from '../html/attributes.ts';
import { storable } from '../html/characters.ts';
import { decodeEntities } from './xml/tags.ts';

export const MAX_FOLDER_DEPTH = 32;
const MAX_PATH_LENGTH = 1000;
/** Feeds and keyword channels, each time that one is listed. */
const MAX_LISTED = 50_000;
/** Enough for each of them to have a folder of its own, and for every outline to have an end tag. */
const MAX_TAGS = 4 * MAX_LISTED;

const COMMENT = /<!--(?:[\s\S]*?-->|[\s\S]*)/g;
const TAG_BOUNDARY = /<\/?outline(?=[\s/>]|$)|<\/(?:body>\s*<\/)?opml|$/gi;
const TAG_WITHOUT_MARKUP = /^<[^<]*["'/] ?>(?=\s*<)/;
/** What follows a closing quote: another attribute, or the end of the tag. */
const AFTER_VALUE = String.raw`(?=\s*[\w:.-]+\s*=\s*["']|\s+[\w:.-]+=\w|\s*$)`;
/** Unlike a feed's, a value here may hold its own quotes and whole tags. */
const ATTRIBUTE = new RegExp(
  String.raw`(?<=[\s"'])([\w:.-]+)\s*=\s*(?:"(.*?)(?:"${AFTER_VALUE}|$)|'(.*?)(?:'${AFTER_VALUE}|$)|(\S*))`,
  'gs',
);

interface OutlineTag {
  kind: 'start' | 'end' | 'empty';
  /** Decoded, by lower-case name. */
  attributes: ReadonlyMap<string, string>;
}

/** The file cannot be read as OPML. The message names the cause. */
export class NotOpmlError extends Error {
  override readonly name = 'NotOpmlError';
  readonly reason = 'INVALID_REQUEST';
}

/** One feed in a subscription list. */
export interface Outline {
  /** As written, and not checked; '' for an outline that has a feed's type but no address. */
  url: string;
  title: string;
  siteUrl: string;
  /** Folders; a nested one is its path, joined with "/". */
  channels: string[];
  /** The link's own settings, as opaque text; '' when it has none. */
  overrides: string;
  /** The address is that of a page, of which a feed is made. */
  fromPage?: boolean;
}

/** What a folder says of its channel, when that is a keyword channel. */
export interface FolderRule {
  channel: string;
  query: string;
  allLinks: boolean;
}

/**
 * Every feed in the file, once for each place in which it is listed. A file that is cut short gives its whole outlines.
 * @throws {NotOpmlError | CharsetError}
 */
export function parseOpml(bytes: Uint8Array): { outlines: Outline[]; rules: FolderRule[]; cutShort: boolean } {
  const text = toUtf8(bytes).toString();
  if (!text.trim()) throw new NotOpmlError('the file is empty');
  if (!/<(opml|outline)[\s/>]/i.test(text)) throw new NotOpmlError('the file is not OPML: it has no <opml> element');
  const cutShort = /<opml[\s>]/i.test(text) && !/<\/(body|opml)\s*>|<opml\b[^<>]*\/>/i.test(text);
  return { ...readTags(outlineTags(text)), cutShort };
}

/**
 * The `<outline>` tags in order. Exporters paste quotes and HTML into attributes unescaped,
 * so a tag is taken to run up to the next one, and not to its first `>`.
 */
function outlineTags(text: string): OutlineTag[] {
  const source = text.replace(COMMENT, (comment) => (comment.endsWith('-->') ? '' : comment));
  const tags: OutlineTag[] = [];
  let listed = 0;
  let start = 0;
  for (const { index } of source.matchAll(TAG_BOUNDARY)) {
    const tag = tagOf(source.slice(start, index));
    start = index;
    if (!tag) continue;
    if (feedUrlOf(tag) || ruleOf(tag)) listed++;
    if (listed > MAX_LISTED) throw new NotOpmlError(`it lists too many feeds; the limit is ${MAX_LISTED}`);
    if (tags.push(tag) > MAX_TAGS) throw new NotOpmlError(`it has too many outline tags; the limit is ${MAX_TAGS}`);
  }
  return tags;
}

const END_TAG: OutlineTag = { kind: 'end', attributes: new Map() };

function tagOf(piece: string): OutlineTag | undefined {
  if (/^<\/outline/i.test(piece)) return END_TAG;
  if (!/^<outline/i.test(piece)) return undefined;
  const tag = TAG_WITHOUT_MARKUP.exec(piece)?.[0] ?? piece.slice(0, piece.lastIndexOf('>') + 1);
  const ending = /\/? ?>$/.exec(tag.slice(-3))?.[0] ?? '';
  const { attributes } = readAttributes(tag.slice(0, -ending.length), 0, attributeValue, ATTRIBUTE);
  return { kind: ending.startsWith('/') ? 'empty' : 'start', attributes };
}

const attributeValue = (written: string) => storable(decodeEntities(written.trim().replace(/\r\n|[\t\n\r]/g, ' ')));

function ruleOf({ attributes }: OutlineTag) {
  const query = attributes.get('freshet:query') ?? '';
  const allLinks = attributes.get('freshet:alllinks') === 'true';
  return query || allLinks ? { query, allLinks } : undefined;
}

function readTags(tags: OutlineTag[]) {
  // Some exporters leave every feed's tag open. Then only the folders have end tags.
  const folderCount = tags.filter((tag) => tag.kind === 'start' && !feedUrlOf(tag)).length;
  const areFeedsClosed = tags.filter((tag) => tag.kind === 'end').length > folderCount;
  const outlines: Outline[] = [];
  const rules: FolderRule[] = [];
  const paths: string[] = [];
  for (const [index, tag] of tags.entries()) {
    const path = paths.at(-1) ?? '';
    const url = feedUrlOf(tag);
    // Some exporters give folders a feed's type too.
    const isChildless = tag.kind === 'empty' || tags[index + 1]?.kind === 'end';
    if (url || (hasFeedType(tag) && isChildless)) outlines.push(outlineOf(tag, url, path));
    const rule = !url && ruleOf(tag);
    if (rule) rules.push({ channel: subfolderPath(path, tag), ...rule });
    if (tag.kind === 'end') paths.pop();
    if (tag.kind !== 'start' || (url && !areFeedsClosed)) continue;
    paths.push(url ? path : subfolderPath(path, tag));
    if (paths.length > MAX_FOLDER_DEPTH) throw new NotOpmlError(`folders nest more than ${MAX_FOLDER_DEPTH} deep`);
  }
  return { outlines, rules };
}

const hasFeedType = ({ attributes }: OutlineTag) => /^(rss|atom)$/i.test(attributes.get('type') ?? '');

function feedUrlOf(tag: OutlineTag): string {
  return (tag.attributes.get('xmlurl') || (hasFeedType(tag) && tag.attributes.get('url')) || '').trim();
}

function outlineOf({ attributes }: OutlineTag, url: string, path: string): Outline {
  return {
    url,
    title: attributes.get('title') || attributes.get('text') || '',
    siteUrl: attributes.get('htmlurl') ?? '',
    channels: path ? [path] : [],
    overrides: attributes.get('freshet:overrides') ?? '',
    ...(attributes.get('freshet:frompage') === 'true' && { fromPage: true }),
  };
}

function subfolderPath(parent: string, { attributes }: OutlineTag): string {
  const path = [parent, attributes.get('text') || attributes.get('title')].filter(Boolean).join('/');
  if (path.length > MAX_PATH_LENGTH) throw new NotOpmlError(`a folder's path is over ${MAX_PATH_LENGTH} characters`);
  return path;
}
