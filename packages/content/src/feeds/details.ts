import { parseDate } from '../dates/parse-date.ts';
import { storable } from '../html/characters.ts';
import { htmlToText, isRealImage, type Sanitized, sanitize } from '../html/index.ts';
import { fingerprintOf } from '../keys.ts';
import { readAggregated } from './aggregators.ts';
import { type Enclosure, type Entry, type EntryDetails, type Episode, PARSER_VERSION } from './entry.ts';
import { inheritedSecretIn, isMarked, unmarked } from './feed-path.ts';
import {
  durationField,
  languageField,
  line,
  MAX_COUNT,
  MAX_LENGTH,
  ordinalField,
  textToHtml,
  urlField,
} from './fields.ts';

const IMAGE_PATH = /^[^?#]*\.(jpe?g|png|gif|webp|avif|bmp)([?#]|$)/i;
const PLAYABLE_PATH = /^[^?#]*\.(mp[34]|m4[av]|mov|webm|og[agv]|opus|wav|flv|swf|m3u8)([?#]|$)/i;
const MEDIA_TYPE = /^[\w.+-]{1,60}\/[\w.+-]{1,120}/;

/** A file that an entry points to. `type` is a media type, or a Media RSS medium such as "image". */
export interface Attachment {
  url: string;
  type: string;
  size?: string;
  duration?: string;
}

/** What a feed gives the entries that lack their own. */
interface FeedDefaults {
  authors: string[];
  language: string;
  /** The show's picture, for its episodes only. */
  coverUrl: string;
  /** Any feed's picture, which stands in for the cover of a show that is only heard. */
  logoUrl: string;
}

export const NO_DEFAULTS: FeedDefaults = { authors: [], language: '', coverUrl: '', logoUrl: '' };

/** What a format's reader found in an entry: all but what identifies it as written, to be checked, capped and sanitised. */
export interface Draft extends Omit<Entry, 'fingerprint' | 'details'> {
  summaryHtml: string;
  contentHtml: string;
  /** What the URLs in the content are relative to, if not to `base`. */
  contentBase: string;
  authors: string[];
  categories: string[];
  language: string;
  updated: string;
  commentsUrl?: string;
  externalUrl?: string;
  attachments: Attachment[];
  /** The playing time of the attachments that state none. */
  duration?: string;
  episode?: Record<keyof Episode, string>;
  /** Best first. Those that are not images are passed over. */
  imageCandidates: Attachment[];
  /** What its URLs are relative to. */
  base: string;
}

export function entryOf(draft: Draft, defaults: FeedDefaults): Entry | undefined {
  // The base is left out of the fingerprint, since some feeds are served from a new address each time.
  const { rawText: written, summaryHtml, contentHtml, base: _base, ...fields } = draft;
  const { guid, url, title, publishedAt } = draft;
  const rawText = storable(written);
  if (!(guid || url || title || rawText || publishedAt !== undefined)) return undefined;
  const fingerprint = fingerprintOf(
    `${JSON.stringify([PARSER_VERSION, fields, defaults])}${summaryHtml}\0${contentHtml}`,
  );
  const details = () => {
    const found = finishDetails(draft, defaults);
    if (!isMarked([url, found])) return found;
    return { ...unmarked(found), secretPrefix: inheritedSecretIn([url, found], draft.base) };
  };
  return { guid, url: unmarked(url), title, publishedAt, rawText: unmarked(rawText), fingerprint, details };
}

/** The little that a page or a sitemap says of an entry. Its texts are plain, and its URLs as written. */
type BareEntry = Record<'href' | 'title' | 'summary' | 'image' | 'language', string> &
  Pick<Entry, 'publishedAt'> & { updated?: string; guid?: string };

export function bareEntryOf(bare: BareEntry, base: string): Entry | undefined {
  const draft = {
    guid: bare.guid ?? '',
    url: urlField(bare.href, base),
    title: line(bare.title, MAX_LENGTH.title),
    publishedAt: bare.publishedAt,
    updated: bare.updated ?? '',
    rawText: bare.summary,
    summaryHtml: textToHtml(bare.summary),
    contentHtml: '',
    contentBase: '',
    base,
    authors: [],
    categories: [],
    language: bare.language,
    attachments: [],
    imageCandidates: [{ url: bare.image, type: 'image' }],
  };
  return entryOf(draft, NO_DEFAULTS);
}

function finishDetails(draft: Draft, defaults: FeedDefaults): EntryDetails {
  const content = contentOf(draft);
  const summary = draft.contentHtml && draft.summaryHtml ? htmlToText(draft.summaryHtml) : '';
  const commentsUrl = urlField(draft.commentsUrl ?? '', draft.base);
  const aggregated = readAggregated(content, { url: draft.url, commentsUrl });
  const text = aggregated?.ownText ?? content.text;
  const authors = draft.authors.length > 0 ? draft.authors : defaults.authors;
  const enclosures = enclosuresOf(draft);
  return {
    description: line((summary || text).slice(0, MAX_LENGTH.description * 2), MAX_LENGTH.description),
    authors: distinctLines(authors, MAX_LENGTH.author, MAX_COUNT.authors),
    categories: distinctLines(draft.categories, MAX_LENGTH.category, MAX_COUNT.categories),
    language: languageField(draft.language) || defaults.language,
    updatedAt: parseDate(draft.updated),
    commentsUrl: aggregated?.commentsUrl ?? commentsUrl,
    externalUrl: urlField(draft.externalUrl ?? '', draft.base) || (aggregated?.externalUrl ?? ''),
    enclosures,
    episode: episodeOf(draft),
    contentHtml: content.html,
    contentText: text,
    imageUrl: imageOf(draft) || coverOf(enclosures, defaults),
    secretPrefix: '',
  };
}

/** An editor that was left empty still writes a paragraph, so the summary stands in for content that shows nothing. */
function contentOf({ contentHtml, summaryHtml, contentBase, base }: Draft): Sanitized {
  const content = sanitize(contentHtml || summaryHtml, contentBase || base);
  const isBlank = contentHtml && summaryHtml && !content.text && !/<(?:img|a) /.test(content.html);
  return isBlank ? sanitize(summaryHtml, base) : content;
}

function distinctLines(texts: string[], maxLength: number, maxCount: number): string[] {
  return [...new Set(texts.map((text) => line(text, maxLength)))].filter(Boolean).slice(0, maxCount);
}

function enclosuresOf({ attachments, duration = '', base }: Draft): Enclosure[] {
  const byUrl = new Map<string, Enclosure>();
  for (const attachment of attachments) {
    if (byUrl.size === MAX_COUNT.enclosures) break;
    const url = urlField(attachment.url, base);
    if (!url) continue;
    const size = Number(attachment.size);
    const earlier = byUrl.get(url);
    const mediaType = earlier?.mediaType || (MEDIA_TYPE.exec(attachment.type)?.[0].toLowerCase() ?? '');
    const isTimed = attachments.length === 1 ? !isImage(url, mediaType) : isPlayable({ url, mediaType });
    const durationMs =
      earlier?.durationMs || durationField(attachment.duration ?? '') || (isTimed && durationField(duration));
    byUrl.set(url, {
      url,
      mediaType,
      sizeBytes: earlier?.sizeBytes || (Number.isSafeInteger(size) && size > 0 ? size : 0),
      ...(durationMs && { durationMs }),
    });
  }
  return [...byUrl.values()];
}

function episodeOf({ episode: written, base }: Draft): Episode | null {
  if (!written) return null;
  const episode = {
    season: ordinalField(written.season),
    number: ordinalField(written.number),
    transcriptUrl: urlField(written.transcriptUrl, base),
    chaptersUrl: urlField(written.chaptersUrl, base),
  };
  return Object.values(episode).some(Boolean) ? episode : null;
}

function imageOf({ imageCandidates, base }: Draft): string {
  for (const candidate of imageCandidates) {
    const url = urlField(candidate.url, base);
    if (url && isImage(url, candidate.type.toLowerCase()) && isRealImage(url)) return url;
  }
  return '';
}

function coverOf(enclosures: Enclosure[], { coverUrl, logoUrl }: FeedDefaults): string {
  const playable = enclosures.filter(isPlayable);
  if (playable.length === 0) return '';
  return coverUrl || (playable.some(({ mediaType }) => mediaType.startsWith('audio')) ? logoUrl : '');
}

/** Publishing tools stamp one type on every file, so a telling extension outranks the type. */
function isImage(url: string, type: string): boolean {
  if (type.startsWith('video') || PLAYABLE_PATH.test(url)) return false;
  return type.startsWith('image') || IMAGE_PATH.test(url);
}

function isPlayable({ url, mediaType }: Pick<Enclosure, 'url' | 'mediaType'>): boolean {
  return PLAYABLE_PATH.test(url) || (/^(audio|video)/.test(mediaType) && !IMAGE_PATH.test(url));
}
