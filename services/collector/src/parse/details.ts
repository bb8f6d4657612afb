import { htmlToText, isRealImage, sanitize } from '@freshet/html';
import type { Enclosure, EntryDetails } from './entry.ts';
import { line, MAX_COUNT, MAX_LENGTH, storable, urlField } from './fields.ts';

const IMAGE_PATH = /^[^?#]*\.(jpe?g|png|gif|webp|avif|bmp)([?#]|$)/i;
const PLAYABLE_PATH = /^[^?#]*\.(mp[34]|m4[av]|mov|webm|og[agv]|opus|wav|flv|swf|m3u8)([?#]|$)/i;
const MEDIA_TYPE = /^[\w.+-]{1,60}\/[\w.+-]{1,120}/;

/** A file that an entry points to. `type` is a media type, or a Media RSS medium such as "image". */
export interface Attachment {
  url: string;
  type: string;
  size?: string;
}

/** What a format's reader found in an entry, before it is checked, capped and sanitised. */
export interface Draft {
  summaryHtml: string;
  contentHtml: string;
  contentBase: string;
  author: string;
  categories: string[];
  attachments: Attachment[];
  /** Best first. Those that are not images are passed over. */
  imageCandidates: Attachment[];
  /** What the URLs of attachments and images are relative to. */
  base: string;
}

export function finishDetails(draft: Draft): EntryDetails {
  const content = sanitize(storable(draft.contentHtml || draft.summaryHtml), draft.contentBase);
  const summary = draft.contentHtml && draft.summaryHtml ? htmlToText(draft.summaryHtml) : '';
  const categories = new Set(draft.categories.map((category) => line(category, MAX_LENGTH.category)));
  return {
    description: line((summary || content.text).slice(0, MAX_LENGTH.description * 2), MAX_LENGTH.description),
    author: line(draft.author, MAX_LENGTH.author),
    categories: [...categories].filter(Boolean).slice(0, MAX_COUNT.categories),
    enclosures: enclosuresOf(draft),
    contentHtml: storable(content.html),
    contentText: storable(content.text),
    imageUrl: imageOf(draft),
  };
}

function enclosuresOf({ attachments, base }: Draft): Enclosure[] {
  const byUrl = new Map<string, Enclosure>();
  for (const attachment of attachments) {
    if (byUrl.size === MAX_COUNT.enclosures) break;
    const url = urlField(attachment.url, base);
    if (!url) continue;
    const size = Number(attachment.size);
    const earlier = byUrl.get(url);
    byUrl.set(url, {
      url,
      mediaType: earlier?.mediaType || (MEDIA_TYPE.exec(attachment.type)?.[0].toLowerCase() ?? ''),
      sizeBytes: earlier?.sizeBytes || (Number.isSafeInteger(size) && size > 0 ? size : 0),
    });
  }
  return [...byUrl.values()];
}

function imageOf({ imageCandidates, base }: Draft): string {
  for (const candidate of imageCandidates) {
    const url = urlField(candidate.url, base);
    if (url && isImage(url, candidate.type.toLowerCase()) && isRealImage(url)) return url;
  }
  return '';
}

/** Publishing tools stamp one type on every file, so a telling extension outranks the type. */
function isImage(url: string, type: string): boolean {
  if (type.startsWith('video') || PLAYABLE_PATH.test(url)) return false;
  return type.startsWith('image') || IMAGE_PATH.test(url);
}
