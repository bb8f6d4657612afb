import { toUtf8 } from '../charset.ts';
import { type OutlineTag, outlineTags } from './opml-tags.ts';

export const MAX_FOLDER_DEPTH = 32;
const MAX_PATH_LENGTH = 1000;

/** The file cannot be read as OPML. The message names the cause. */
export class NotOpmlError extends Error {
  override readonly name = 'NotOpmlError';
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
}

/** What a folder says of its channel, when that is a keyword channel. */
export interface FolderRule {
  channel: string;
  query: string;
  allLinks: boolean;
}

/**
 * Every feed in the file, once for each place in which it is listed, and a notice of what may be wrong or missing.
 * @throws {NotOpmlError}
 */
export function parseOpml(bytes: Uint8Array): { outlines: Outline[]; rules: FolderRule[]; notice: string } {
  const text = toUtf8(bytes).toString();
  if (!text.trim()) throw new NotOpmlError('the file is empty');
  if (!/<(opml|outline)[\s/>]/i.test(text)) throw new NotOpmlError('the file is not OPML: it has no <opml> element');
  const isCutShort = /<opml[\s>]/i.test(text) && !/<\/(body|opml)\s*>|<opml\b[^<>]*\/>/i.test(text);
  const notice = isCutShort
    ? 'The file was cut short; its whole outlines were read, and any after them are missing.'
    : '';
  return { ...readTags(outlineTags(text)), notice };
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
    const query = tag.attributes.get('freshet:query') ?? '';
    const allLinks = tag.attributes.get('freshet:alllinks') === 'true';
    if (!url && (query || allLinks)) rules.push({ channel: subfolderPath(path, tag), query, allLinks });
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
  };
}

function subfolderPath(parent: string, { attributes }: OutlineTag): string {
  const path = [parent, attributes.get('text') || attributes.get('title')].filter(Boolean).join('/');
  if (path.length > MAX_PATH_LENGTH) throw new NotOpmlError(`a folder's path is over ${MAX_PATH_LENGTH} characters`);
  return path;
}
