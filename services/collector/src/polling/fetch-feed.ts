import { createHash } from 'node:crypto';
import { batcher } from '@freshet/base/batcher';
import { MINUTE } from '@freshet/base/clock';
import type { Settings } from '@freshet/base/settings';
import { PARSER_VERSION } from '@freshet/content/feeds/entry.ts';
import { headerLinks } from '@freshet/content/feeds/link-header.ts';
import { type Address, type Limits, limitsOf, MAX_URL_LENGTH } from '@freshet/core/links';
import type { Keyring } from '@freshet/core/secrets';
import {
  arrayText,
  builtOnce,
  type FeedDocumentRow,
  type FeedLinkRow,
  feedDocuments,
  feedEntryKeys,
  isOneOf,
  UNNAMED,
} from '@freshet/db';
import { cacheLifetime, FetchError, type Fetched, type FetchOptions } from '@freshet/net';
import { eq, sql } from 'drizzle-orm';
import type { CollectorOptions } from '../options.ts';
import type { Document } from './document.ts';
import { parseFeed } from './parser.ts';
import { windowOf } from './window.ts';

/** Most polls find no change, so what is known of the entries is loaded only when they do. */
type LastDocument = Omit<FeedDocumentRow, 'knownFingerprints'>;

/** What a poll needs to know of a link, which may not be stored yet. */
export interface LinkToPoll {
  link: Address & Pick<FeedLinkRow, 'charset' | 'fromPage' | 'pageRule' | keyof Limits>;
  lastSuccessAt: Date | null;
  lastDocument: LastDocument | null;
}

export interface SuccessfulPoll {
  /** Absent when nothing has changed since the last saved document. */
  document?: Document;
  remembered: Omit<LastDocument, 'feedLinkId'>;
  isRememberedAlready?: boolean;
  /** False for a 304. */
  hadBody: boolean;
  /** How long the response's headers say that it stays fresh. */
  freshFor: number;
  movedTo?: Address;
}

export type PollOutcome = SuccessfulPoll | FetchError;

const ACCEPT = 'application/rss+xml, application/atom+xml, application/feed+json, application/xml;q=0.9, */*;q=0.8';

function readWith({ settings }: CollectorOptions, { link }: LinkToPoll): string {
  const { itemCutoff, itemMaxCount, retention } = limitsOf(link, settings);
  return `${PARSER_VERSION} ${itemCutoff} ${itemMaxCount} ${retention} ${link.charset ?? ''}`;
}

/** After the window, the charset or the parser changes, a 304 or an equal hash would hide what now reads otherwise. */
export function usableDocument(context: CollectorOptions, target: LinkToPoll): LastDocument | undefined {
  return target.lastDocument?.readWith === readWith(context, target) ? target.lastDocument : undefined;
}

export const credentialsOf = (keyring: Keyring, { authorization, requestHeaders }: Address) => ({
  authorization: keyring.open(authorization),
  requestHeaders: JSON.parse(keyring.open(requestHeaders) ?? 'null') as Record<string, string> | null,
});

/** A link that collects without a cutoff or a count limit, as an archive does, may have a larger feed, and longer for it. */
function downloadLimitsOf({ itemCutoff, itemMaxCount }: LinkToPoll['link'], settings: Settings) {
  const { feedMaxSize, archiveMaxSize, feedTimeout } = settings;
  const hasRoomAsArchive = archiveMaxSize > feedMaxSize;
  if (hasRoomAsArchive && (itemCutoff === 0 || itemMaxCount === 0)) {
    const timeout = Math.max(feedTimeout, Math.min((feedTimeout * archiveMaxSize) / feedMaxSize, MINUTE));
    return { maxSize: archiveMaxSize, timeout, advice: 'FRESHET_ARCHIVE_MAX_SIZE sets it' };
  }
  const advice = `FRESHET_FEED_MAX_SIZE sets it${hasRoomAsArchive ? ', and an archive may be larger' : ''}`;
  return { maxSize: feedMaxSize, timeout: feedTimeout, advice };
}

/** The one GET of a poll. */
export async function fetchFeed(
  context: CollectorOptions,
  target: LinkToPoll,
  options: Pick<FetchOptions, 'urgent' | 'hasEnough' | 'claim' | 'signal'>,
): Promise<Fetched> {
  const { etag, lastModified } = usableDocument(context, target) ?? {};
  const { advice, ...limits } = downloadLimitsOf(target.link, context.settings);
  const url = new URL(target.link.url);
  const request = {
    lane: context.collectLane,
    ...options,
    ...limits,
    validators: { ...(etag && { 'if-none-match': etag }), ...(lastModified && { 'if-modified-since': lastModified }) },
    ...credentialsOf(context.keyring, target.link),
  };
  // A feed is published for programs to fetch. A page is not, so its robots.txt has a say.
  const fetching = target.link.fromPage
    ? context.fetchPage(url, request)
    : context.fetcher.get(url, { headers: { accept: ACCEPT }, ...request });
  return fetching.catch((error: unknown) => {
    const isTooLarge = error instanceof FetchError && error.reason === 'CONTENT_TOO_LARGE';
    throw isTooLarge ? new FetchError(error.reason, `${error.message}; ${advice}`) : error;
  });
}

/** Where a link belongs after this response's permanent redirects. Credentials do not leave their origin. */
export function addressAfter(response: Fetched, { url, host, authorization, requestHeaders }: Address): Address {
  const { href, hostname } = response.permanentUrl;
  if (href.length > MAX_URL_LENGTH) return { url, host, authorization, requestHeaders };
  const moved = { url: href, host: hostname, authorization: null, requestHeaders: null };
  return response.authorizationApplies ? { ...moved, authorization, requestHeaders } : moved;
}

/** Gives a function that loads what is known of the entries of a link's last document, with other links' at once. */
const knownEntriesIn = builtOnce((db) => {
  const select = db
    .select({
      linkId: feedDocuments.feedLinkId,
      knownFingerprints: sql<number[]>`to_json(${feedDocuments.knownFingerprints})`,
      entryKeys: feedEntryKeys.entryKeys,
    })
    .from(feedDocuments)
    .leftJoin(feedEntryKeys, eq(feedEntryKeys.feedLinkId, feedDocuments.feedLinkId))
    .where(isOneOf(feedDocuments.feedLinkId, sql.placeholder('ids')))
    .prepare(UNNAMED);
  return batcher({
    async run(ids: number[]) {
      const rows = await select.execute({ ids: arrayText(ids) });
      return ids.map((id) => rows.find((row) => row.linkId === id));
    },
    // No id can fail by itself.
    isOutage: () => true,
    maxWeight: 64,
  });
});

function hubInHeader({ headers, url }: Fetched) {
  const links = headerLinks(headers.link, url.href);
  const first = (rel: string) => links.find((link) => link.rel === rel)?.href ?? '';
  return { hubUrl: first('hub'), selfUrl: first('self') };
}

/** As WebSub has it, the `Link` header wins over the document. A feed with no `rel=self` goes by its address. */
function hubOf(response: Fetched, document: Document, { url }: Address) {
  const header = hubInHeader(response);
  const hubUrl = header.hubUrl || document.hubUrl;
  return hubUrl ? { hubUrl, topicUrl: header.selfUrl || document.selfUrl || url } : { hubUrl: null, topicUrl: null };
}

/** The same bytes under another charset, or with another hub, are another document. */
export function bodyHashOf(response: Fetched): string {
  const { hubUrl, selfUrl } = hubInHeader(response);
  return createHash('sha1')
    .update(`${response.headers['content-type'] ?? ''}${hubUrl}${hubUrl && selfUrl}`)
    .update(response.body)
    .digest('base64url');
}

/** Judges a response by its body, whatever its validators say. Throws a FetchError when it is not a feed. */
export async function readResponse(
  context: CollectorOptions,
  target: LinkToPoll,
  response: Fetched,
): Promise<SuccessfulPoll> {
  const now = context.clock.now();
  const last = usableDocument(context, target);
  const { headers } = response;
  const { etag = null, 'last-modified': lastModified = null, date, age, pragma } = headers;
  // A 304 replaces only the headers that it has (RFC 9111).
  const stored = response.status === 304 ? last : undefined;
  const { 'cache-control': cacheControl = stored?.cacheControl ?? null, expires = stored?.expires ?? null } = headers;
  const freshFor = cacheLifetime(
    { date, age, pragma, 'cache-control': cacheControl ?? undefined, expires: expires ?? undefined },
    now,
  );
  if (response.status === 304) {
    if (!last)
      throw new FetchError('PUBLISHER_FAILED', `${response.url.hostname} answered 304 to an unconditional request`);
    // A server that sends `Expires` with a 304 sends a new one each time, which is not worth a write.
    const isRememberedAlready = cacheControl === last.cacheControl;
    const remembered = isRememberedAlready ? last : { ...last, cacheControl, expires };
    return { remembered, isRememberedAlready, hadBody: false, freshFor };
  }

  const address = addressAfter(response, target.link);
  const success = { hadBody: true, freshFor, movedTo: address.url === target.link.url ? undefined : address };
  const bodyHash = bodyHashOf(response);
  if (bodyHash === last?.bodyHash)
    return { ...success, remembered: { ...last, etag, lastModified, cacheControl, expires } };

  const limits = limitsOf(target.link, context.settings);
  const known = last && (await knownEntriesIn(context.db)(last.feedLinkId));
  const parsed = await parseFeed(context.clock, {
    bytes: response.body,
    url: response.url.href,
    contentType: headers['content-type'],
    charset: target.link.charset,
    fromPage: target.link.fromPage,
    pageRule: target.link.pageRule,
    outsideWindowSince: target.lastSuccessAt && !last ? now - limits.retention : undefined,
    window: windowOf(limits, target.lastSuccessAt, now),
    now,
    knownFingerprints: known?.knownFingerprints ?? [],
    entryKeys: known?.entryKeys ?? undefined,
  });
  if ('refusal' in parsed) throw new FetchError(parsed.reason, parsed.refusal);
  const { entryCount, ttlMinutes, skipHours, cutShort } = parsed.value;
  // The validators of a document that was cut short stand for entries that we never saw.
  const validators = cutShort ? { etag: null, lastModified: null, bodyHash: '' } : { etag, lastModified, bodyHash };
  return {
    document: parsed.value,
    ...success,
    remembered: {
      readWith: readWith(context, target),
      ...validators,
      cacheControl,
      expires,
      entryCount,
      ttlMinutes,
      skipHours,
      ...hubOf(response, parsed.value, address),
      newFeedUrl: parsed.value.newFeedUrl || null,
    },
  };
}
