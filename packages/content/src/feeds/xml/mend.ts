import { escapeUTF8 } from 'entities';
import { MAX_COUNT, MAX_LENGTH } from '../fields.ts';
import { decodedTextOf, urlOf } from './constructs.ts';
import { attribute, childrenNamed, type XmlElement } from './element.ts';
import { enclosuresIn, fileUrlOf, mediaIn } from './files.ts';
import { isPage, linksOf } from './links.ts';

// Writes a channel or an entry again for feedparser: well-formed, with the usual prefixes, in the spellings that it
// reads rightly, and without the bodies, over which it is slow.

/** Elements that need no respelling. */
const ENTRY_ELEMENTS = [
  ...['comments', 'language', 'dc:language', 'updated', 'atom:updated', 'modified', 'dcterms:modified'],
  ...['itunes:duration', 'itunes:season', 'itunes:episode'],
  ...['podcast:season', 'podcast:episode', 'podcast:transcript', 'podcast:chapters'],
];
const CHANNEL_ELEMENTS = ['language', 'dc:language', 'ttl', 'itunes:new-feed-url'];
// Each list is best first.
const ENTRY_AUTHORS = [['dc:creator'], ['author', 'atom:author'], ['itunes:author']];
const CHANNEL_AUTHORS = [['author', 'atom:author'], ['itunes:author'], ['dc:creator']];
const CATEGORIES = ['category', 'atom:category', 'dc:subject', 'media:category', 'itunes:category'];
const IMAGES = ['image', 'itunes:image', 'hatena:imageurl'];

const MENDED_NAMES = new Set([
  ...ENTRY_ELEMENTS,
  ...ENTRY_AUTHORS.flat(),
  ...CATEGORIES,
  ...IMAGES,
  'source',
  'link',
  'atom:link',
]);

/** Whether `mendEntry` draws on this child of an entry, apart from its files. */
export const isMended = ({ name }: XmlElement): boolean => MENDED_NAMES.has(name);

/** One past the longest value that any field keeps, so that a longer one is still seen to be too long. */
const escaped = (text: string) => escapeUTF8(text.slice(0, MAX_LENGTH.url + 1));

function tag(name: string, text: string, attributes: Record<string, string> = {}): string {
  let written = '';
  for (const [key, value] of Object.entries(attributes)) if (value) written += ` ${key}="${escaped(value)}"`;
  if (text) return `<${name}${written}>${escaped(text)}</${name}>`;
  return written && `<${name}${written}/>`;
}

/** Capped, because feedparser compares every file with every other. */
const each = (elements: XmlElement[], write: (element: XmlElement) => string, max = MAX_COUNT.enclosures) =>
  elements.slice(0, max).map(write).join('');

const copy = (element: XmlElement) => tag(element.name, decodedTextOf(element), { url: attribute(element, 'url') });

export function mendEntry(entry: XmlElement, feedUrl: string): string {
  const [source] = childrenNamed(entry, 'source');
  const media = (name: string) => mediaIn(entry).filter((element) => element.name === name);
  return [
    authors(entry, ENTRY_AUTHORS) || (source ? authors(source, ENTRY_AUTHORS) : ''),
    // All become RSS categories, since feedparser splits `dc:subject` at spaces.
    each(childrenNamed(entry, ...CATEGORIES), category, MAX_COUNT.categories * 4),
    each(enclosuresIn(entry), (element) => file('enclosure', element)),
    each(media('media:content'), (element) => file('media:content', element)),
    each([...childrenNamed(entry, ...IMAGES), ...media('media:thumbnail')], image),
    each(linksOf(entry, 'replies').filter(isPage), (element) => link('replies', element, feedUrl), 1),
    each(childrenNamed(entry, ...ENTRY_ELEMENTS), copy),
  ].join('');
}

export function mendChannel(channel: XmlElement, feedUrl: string): string {
  const editors = childrenNamed(channel, 'managingeditor').filter((editor) => editor.inner.includes('@'));
  const [cover] = childrenNamed(channel, 'itunes:image');
  const hours = childrenNamed(channel, 'skiphours').flatMap((list) => childrenNamed(list, 'hour'));
  return [
    authors(channel, CHANNEL_AUTHORS),
    each(editors, copy, 1),
    each(childrenNamed(channel, 'icon', 'atom:icon'), (icon) => tag('icon', fileUrlOf(icon)), 1),
    each(childrenNamed(channel, 'image', 'logo', 'atom:logo'), (logo) => tag('logo', pictureUrlOf(logo)), 1),
    cover ? tag('itunes:image', '', { href: pictureUrlOf(cover) }) : '',
    ...['hub', 'self'].map((rel) => each(linksOf(channel, rel), (element) => link(rel, element, feedUrl), 1)),
    each([...childrenNamed(channel, ...CHANNEL_ELEMENTS), ...hours], copy),
  ].join('');
}

/** feedparser loses the names of several `author`s, and cuts "Doe, Jane" at the comma. So only a mailbox stays one. */
function authors(parent: XmlElement, kinds: string[][]): string {
  const author = (element: XmlElement) => {
    const name = childrenNamed(element, 'name', 'atom:name', 'email', 'atom:email').map(decodedTextOf).find(Boolean);
    const text = name ?? (element.children.length === 0 ? decodedTextOf(element) : '');
    const isMailbox = !name && element.name === 'author' && text.includes('@');
    return tag(isMailbox ? 'author' : 'dc:creator', text);
  };
  return kinds.map((names) => each(childrenNamed(parent, ...names), author, MAX_COUNT.authors)).find(Boolean) ?? '';
}

const category = (element: XmlElement) => tag('category', attribute(element, 'term', 'text') || decodedTextOf(element));

const link = (rel: string, element: XmlElement, feedUrl: string) =>
  tag('link', '', { rel, href: urlOf(element, feedUrl, 'href') });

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
