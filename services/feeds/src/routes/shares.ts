import { hash } from 'node:crypto';
import { type Timestamp, timestampDate } from '@bufbuild/protobuf/wkt';
import { refusal } from '@freshet/base/errors';
import { escapeHtml } from '@freshet/content/html';
import { storable } from '@freshet/content/html/characters.ts';
import type { ShareRow } from '@freshet/db';
import type { FeedItem } from '@freshet/proto';
import { type Exchange, type Route, sendWithEtag } from '@freshet/server';
import type { App } from '../app.ts';
import { fetchSharedItems, findShare, SHARE_ROUTE, shareUrl } from '../operations/shares.ts';

/** GET /shares/{secret}.atom, and the same with .json */
export function shareRoute(app: App): Route {
  return { method: 'GET', path: `${SHARE_ROUTE}*`, handle: (exchange) => serveShare(app, exchange) };
}

async function serveShare(app: App, { request, response, path, signIn }: Exchange): Promise<void> {
  const [, secret = '', extension = ''] = /^([\w-]+)\.(atom|json)$/.exec(path.slice(SHARE_ROUTE.length)) ?? [];
  const share = secret && (await findShare(app, secret));
  if (!share) throw refusal('NOT_FOUND', 'No share has this address. It may have been deleted.');
  const caller = await signIn({ role: 'reader', accountId: share.accountId, isBounded: true });
  const listed = (await fetchSharedItems(app, caller, share)).map((item) => entryOf(share, item));
  // An item that has come back by another share is listed once, as it was first stored.
  const entries = [...new Map(listed.map((entry) => [entry.id, entry])).values()];

  const [type, write] =
    extension === 'atom' ? ['application/atom+xml', writeAtom] : ['application/feed+json', writeJsonFeed];
  const body = Buffer.from(write(share, shareUrl(app, secret, extension), entries));
  sendWithEtag(request, response, body, {
    etag: `"${hash('sha256', body, 'base64url')}"`,
    'content-type': `${type}; charset=utf-8`,
    // No cache may answer for a share that has been deleted.
    'cache-control': 'private, no-cache',
    'content-security-policy': "default-src 'none'; sandbox",
    'referrer-policy': 'no-referrer',
    'x-content-type-options': 'nosniff',
    'x-robots-tag': 'noindex',
  });
}

const ID_PREFIX = 'urn:freshet:share:';

/** Unique among all servers, the same at any public URL, and no help in finding the secret. */
const idOf = (share: ShareRow) => ID_PREFIX + share.hash.slice(0, 32);

/** An item from another share keeps its id, or shares that follow each other would make it new at every poll. */
const entryIdOf = (share: ShareRow, { id, guid }: FeedItem) =>
  guid.startsWith(ID_PREFIX) ? guid : `${idOf(share)}:${id}`;

const isoTimeOf = (time: Timestamp | undefined) => time && timestampDate(time).toISOString();

type Entry = ReturnType<typeof entryOf>;

/** All that a share shows of an item, as JSON Feed names it. Nothing of the account's own, such as a note, is here. */
function entryOf(share: ShareRow, item: FeedItem) {
  const names = item.authors.length > 0 ? item.authors : [item.feedTitle];
  return {
    id: entryIdOf(share, item),
    url: item.url || undefined,
    external_url: item.externalUrl || undefined,
    title: item.title,
    summary: item.description || undefined,
    content_html: item.contentHtml || escapeHtml(item.description),
    image: item.ogImageUrl || undefined,
    date_published: isoTimeOf(item.time),
    date_modified: isoTimeOf(item.updatedAt),
    authors: names.filter(Boolean).map((name) => ({ name })),
    tags: item.categories,
    language: item.language || undefined,
    attachments: item.enclosures
      .filter((file) => file.url)
      .map(({ url, mediaType, sizeBytes, duration }) => ({
        url,
        mime_type: /^[\w.+-]+\/[\w.+-]+/.exec(mediaType)?.[0] ?? 'application/octet-stream',
        size_in_bytes: Number(sizeBytes) || undefined,
        duration_in_seconds: duration && Number(duration.seconds),
      })),
  };
}

const writeJsonFeed = ({ title }: ShareRow, url: string, items: Entry[]): string =>
  JSON.stringify({ version: 'https://jsonfeed.org/version/1.1', title, feed_url: url, items });

const escapeXml = (text: string) => escapeHtml(storable(text));

/** An element whose `content` is text, or else a list of elements. Unset attributes are left out. */
function element(
  name: string,
  attributes: Record<string, string | number | undefined>,
  content: string | (string | undefined)[] = '',
): string {
  const set = Object.entries(attributes).map(([key, value]) => (value ? ` ${key}="${escapeXml(String(value))}"` : ''));
  const inside = typeof content === 'string' ? escapeXml(content) : `\n${content.filter(Boolean).join('\n')}\n`;
  return `<${name}${set.join('')}>${inside}</${name}>`;
}

const authorElement = (name: string) => element('author', {}, [element('name', {}, name)]);

const updatedAt = (entry: Entry) => entry.date_modified ?? entry.date_published;

const entryElement = (entry: Entry) =>
  element('entry', { 'xml:lang': entry.language }, [
    element('id', {}, entry.id),
    element('title', { type: 'text' }, entry.title),
    element('published', {}, entry.date_published),
    element('updated', {}, updatedAt(entry)),
    entry.url && element('link', { rel: 'alternate', href: entry.url }),
    entry.external_url && element('link', { rel: 'related', href: entry.external_url }),
    ...entry.attachments.map((file) =>
      element('link', { rel: 'enclosure', href: file.url, type: file.mime_type, length: file.size_in_bytes }),
    ),
    ...entry.authors.map(({ name }) => authorElement(name)),
    ...entry.tags.map((term) => term && element('category', { term })),
    entry.image && element('media:thumbnail', { url: entry.image }),
    entry.summary && element('summary', { type: 'text' }, entry.summary),
    element('content', { type: 'html' }, entry.content_html),
  ]);

function writeAtom(share: ShareRow, url: string, entries: Entry[]): string {
  const namespaces = { xmlns: 'http://www.w3.org/2005/Atom', 'xmlns:media': 'http://search.yahoo.com/mrss/' };
  const feed = element('feed', namespaces, [
    element('id', {}, idOf(share)),
    element('title', { type: 'text' }, share.title),
    element('updated', {}, [share.createdAt.toISOString(), ...entries.map(updatedAt)].sort().at(-1)),
    element('link', { rel: 'self', href: url, type: 'application/atom+xml' }),
    // Atom wants an author for every entry, and this one stands in where there is none.
    authorElement(share.title),
    ...entries.map(entryElement),
  ]);
  return `<?xml version="1.0" encoding="UTF-8"?>\n${feed}\n`;
}
