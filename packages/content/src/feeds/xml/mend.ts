import { escapeUTF8 } from 'entities';
import { MAX_URL_LENGTH } from '../../html/url.ts';
import { guidField, MAX_COUNT, urlField } from '../fields.ts';
import { attribute, childrenNamed, firstValue, type XmlElement } from './scanner.ts';
import { decodedTextOf, hasText, nameOf, textOf, titleOf } from './text.ts';

// Writes a channel or an entry again for feedparser: well-formed, with the usual prefixes, and in the spellings that it
// reads rightly. The bodies, over which it is slow, are lifted out.

// Each list is best first.
export const DATES = [
  ...['pubdate', 'published', 'atom:published', 'issued', 'dcterms:issued', 'dc:date', 'prism:publicationdate'],
  ...['updated', 'atom:updated', 'modified', 'created', 'dcterms:created', 'dcterms:modified', 'date'],
];
const GUIDS = ['guid', 'id', 'atom:id'];
const TITLES = ['title', 'atom:title', 'dc:title', 'itunes:title', 'media:title'];
const CONTENTS = ['content:encoded', 'content', 'atom:content', 'xhtml:body', 'fullitem'];
const SUMMARIES = ['description', 'summary', 'atom:summary', 'dc:description', 'itunes:summary', 'itunes:subtitle'];
const DESCRIPTIONS = ['description', 'subtitle', 'tagline', 'itunes:summary', 'dc:description', 'itunes:subtitle'];
const ENTRY_AUTHORS = [['dc:creator'], ['author', 'atom:author'], ['itunes:author']];
const CHANNEL_AUTHORS = [['author', 'atom:author'], ['itunes:author'], ['dc:creator']];
const CATEGORIES = ['category', 'atom:category', 'dc:subject', 'media:category', 'itunes:category'];
const IMAGES = ['image', 'itunes:image', 'hatena:imageurl'];

/** Elements that need no respelling. */
const ENTRY_ELEMENTS = [
  ...['comments', 'language', 'dc:language', 'feedburner:origlink'],
  ...['itunes:duration', 'itunes:season', 'itunes:episode'],
  ...['podcast:season', 'podcast:episode', 'podcast:transcript', 'podcast:chapters'],
];
const CHANNEL_ELEMENTS = ['language', 'dc:language', 'ttl', 'itunes:new-feed-url'];

/** What mending needs to know of the feed. */
export interface Source {
  isAtom: boolean;
  /** What URLs are relative to where there is no `xml:base`. */
  base: string;
}

export function mendEntry(entry: XmlElement, { isAtom, base }: Source) {
  const media = mediaIn(entry);
  const ofMedia = (name: string) => media.filter((element) => element.name === name);
  const content = childrenNamed(entry, ...CONTENTS).find((element) => !isFile(element) && hasText(element));
  const summary = [...childrenNamed(entry, ...SUMMARIES), ...ofMedia('media:description')].find(hasText);
  const language = firstValue([content, summary, entry], (element) => element && attribute(element, 'xml:lang'));
  const enclosures = [...childrenNamed(entry, 'enclosure', 'enc:enclosure'), ...linksOf(entry, 'enclosure')];
  const [source] = childrenNamed(entry, 'source');
  const xml = [
    each(childrenNamed(entry, ...GUIDS), guid),
    // RSS 1.0's `rdf:about`, under any prefix.
    identifier('about', [...entry.attributes].find(([name]) => /(^|:)about$/.test(name))?.[1] ?? ''),
    title(entry, isAtom),
    tag('link', pageUrlOf(entry, base)),
    each(childrenNamed(entry, ...DATES), copy),
    authors(entry, ENTRY_AUTHORS) || (source ? authors(source, ENTRY_AUTHORS) : ''),
    // All become RSS categories, since feedparser splits `dc:subject` at spaces.
    each(childrenNamed(entry, ...CATEGORIES), category, MAX_COUNT.categories * 4),
    each(enclosures, (element) => file('enclosure', element)),
    each(ofMedia('media:content'), (element) => file('media:content', element)),
    each([...childrenNamed(entry, ...IMAGES), ...ofMedia('media:thumbnail')], image),
    each(linksOf(entry, 'replies').filter(isPage), (element) => link('replies', element, base), 1),
    tag('lang', language ?? ''),
    each(childrenNamed(entry, ...ENTRY_ELEMENTS), copy),
  ].join('');
  return { xml, content, summary };
}

/** `feedUrl` is the whole URL, for the links that only a hub is told of. */
export function mendChannel(channel: XmlElement, { isAtom, base }: Source, feedUrl: string) {
  const editors = childrenNamed(channel, 'managingeditor').filter((editor) => editor.inner.includes('@'));
  const [cover] = childrenNamed(channel, 'itunes:image');
  const hours = childrenNamed(channel, 'skiphours').flatMap((list) => childrenNamed(list, 'hour'));
  const xml = [
    title(channel, isAtom),
    tag('link', pageUrlOf(channel, base)),
    authors(channel, CHANNEL_AUTHORS),
    each(editors, copy, 1),
    each(childrenNamed(channel, 'icon', 'atom:icon'), (icon) => tag('icon', fileUrlOf(icon)), 1),
    each(childrenNamed(channel, 'image', 'logo', 'atom:logo'), (logo) => tag('logo', pictureUrlOf(logo)), 1),
    cover ? tag('itunes:image', '', { href: pictureUrlOf(cover) }) : '',
    ...['hub', 'self'].map((rel) => each(linksOf(channel, rel), (element) => link(rel, element, feedUrl), 1)),
    each([...childrenNamed(channel, ...CHANNEL_ELEMENTS), ...hours], copy),
  ].join('');
  // RFC 5005 has both archived and paged feeds.
  const [next] = [...linksOf(channel, 'prev-archive'), ...linksOf(channel, 'next')];
  const nextUrl = next ? hrefOf(next, feedUrl) : '';
  return { xml, descriptions: childrenNamed(channel, ...DESCRIPTIONS), nextUrl };
}

/** One past the longest value that any field keeps, so that a longer one is still seen to be too long. */
const escaped = (text: string) => escapeUTF8(text.slice(0, MAX_URL_LENGTH + 1));

function tag(name: string, text: string, attributes: Record<string, string> = {}): string {
  let written = '';
  for (const key in attributes) if (attributes[key]) written += ` ${key}="${escaped(attributes[key])}"`;
  if (text) return `<${name}${written}>${escaped(text)}</${name}>`;
  return written && `<${name}${written}/>`;
}

/** Capped, because feedparser compares every file with every other. */
const each = (elements: XmlElement[], write: (element: XmlElement) => string, max = MAX_COUNT.enclosures) =>
  elements.length === 0 ? '' : elements.slice(0, max).map(write).join('');

const copy = (element: XmlElement) => tag(element.name, decodedTextOf(element), { url: attribute(element, 'url') });

/** Cutting a long one could make two equal. */
const identifier = (name: string, text: string, attributes?: Record<string, string>) =>
  tag(name, text.length > MAX_URL_LENGTH ? guidField(text) : text, attributes);

const guid = (id: XmlElement) => identifier('guid', textOf(id), { ispermalink: attribute(id, 'ispermalink') });

const title = (parent: XmlElement, isAtom: boolean) =>
  tag('title', firstValue(childrenNamed(parent, ...TITLES), (element) => titleOf(element, isAtom)) ?? '');

/** feedparser loses the names of several `author`s, and cuts "Doe, Jane" at the comma. So only a mailbox stays one. */
function authors(parent: XmlElement, kinds: string[][]): string {
  const author = (element: XmlElement) => {
    const name = childrenNamed(element, 'name', 'atom:name', 'email', 'atom:email').map(nameOf).find(Boolean);
    const text = name ?? (element.children.every((child) => child.name === 'a') ? nameOf(element) : '');
    const isMailbox = !name && element.name === 'author' && text.includes('@');
    return tag(isMailbox ? 'author' : 'dc:creator', text);
  };
  return firstValue(kinds, (names) => each(childrenNamed(parent, ...names), author, MAX_COUNT.authors)) ?? '';
}

const category = (element: XmlElement) => tag('category', attribute(element, 'term', 'text') || nameOf(element));

const linksOf = (parent: XmlElement, rel: string) =>
  childrenNamed(parent, 'link', 'atom:link').filter((link) =>
    attribute(link, 'rel').toLowerCase().split(/\s+/).includes(rel),
  );

const isPage = (link: XmlElement) => /^$|html/i.test(attribute(link, 'type'));

function hrefOf(link: XmlElement, base: string): string {
  const href = attribute(link, 'href', 'rdf:resource') || decodedTextOf(link);
  // A host that lacks its scheme is no folder of the feed's.
  return urlField(href.replace(/^www\.[\w-]+\./, '//$&'), link.base || base);
}

const link = (rel: string, element: XmlElement, base: string) => tag('link', '', { rel, href: hrefOf(element, base) });

/** feedparser would take the last alternate link, of any type. So it gets only the first, one to HTML before any other. */
function pageUrlOf(parent: XmlElement, base: string): string {
  const links = childrenNamed(parent, 'link', 'atom:link').filter((link) =>
    /^$|(^|[\s/])alternate(\s|$)/i.test(attribute(link, 'rel')),
  );
  return firstValue([...links.filter(isPage), ...links], (link) => hrefOf(link, base)) ?? '';
}

/** Atom content may be a file in base64. */
const isFile = (content: XmlElement) =>
  /^(image|audio|video|application)\/(?!xhtml|xml)/i.test(attribute(content, 'type'));

/** Media RSS elements, the entry's own before those inside groups. */
function mediaIn(parent: XmlElement): XmlElement[] {
  const own = parent.children.filter(({ name }) => name.startsWith('media:'));
  return own.length === 0 ? own : [...own, ...childrenNamed(parent, 'media:group', 'media:content').flatMap(mediaIn)];
}

/** The URL of the file that an element names, resolved as far as `xml:base` goes. */
function fileUrlOf(element: XmlElement): string {
  const url = attribute(element, 'url', 'href', 'src', 'rdf:resource', 'resource', 'enc:url');
  const written = url || (element.inner.includes('</') ? '' : decodedTextOf(element));
  return element.base ? urlField(written, element.base) : written;
}

const pictureUrlOf = (element: XmlElement) => fileUrlOf(childrenNamed(element, 'url')[0] ?? element);

const image = (element: XmlElement) => tag(element.name, '', { url: pictureUrlOf(element) });

function file(name: 'enclosure' | 'media:content', element: XmlElement): string {
  return tag(name, '', {
    url: fileUrlOf(element),
    type: attribute(element, 'type', 'enc:type'),
    medium: attribute(element, 'medium'),
    duration: attribute(element, 'duration'),
    [name === 'enclosure' ? 'length' : 'filesize']: attribute(element, 'length', 'filesize', 'enc:length'),
  });
}
