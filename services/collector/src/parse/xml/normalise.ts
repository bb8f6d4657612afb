import FeedParser from 'feedparser';
import type { Attachment } from '../details.ts';
import { line, MAX_COUNT, MAX_LENGTH, urlField } from '../fields.ts';
import { decodedTextOf } from './constructs.ts';
import { attribute, childrenNamed, type XmlElement } from './element.ts';

/** An element as feedparser's own tokeniser builds it: attributes, text, and children by name. */
type ParserNode = { [key: string]: string | ParserNode | ParserNode[] };
type Handler<Result> = (node: ParserNode, type: FeedParser.Type, options: FeedParser.Options) => Result;

/**
 * feedparser's two normalising methods, without its slow and strict tokeniser. They are not public,
 * so its version is pinned and a test compares their results with its stream's.
 */
const parser = new FeedParser({}) as FeedParser & {
  handleItem: Handler<FeedParser.Item>;
  handleMeta: Handler<FeedParser.Meta>;
};

export interface Normalised {
  author: string;
  categories: string[];
  attachments: Attachment[];
}

/** Has feedparser reconcile the ways in which RSS, Atom and their extensions name authors, categories and files. */
export function normaliseEntry(entry: XmlElement, media: XmlElement[]): Normalised {
  const node = { ...authorNodes(entry), ...categoryNodes(entry), ...attachmentNodes(entry, media) };
  const item = parser.handleItem(node, 'rss', parser.options);
  return {
    author: item.author ?? '',
    categories: item.categories,
    attachments: item.enclosures.map(({ url, type, length }) => ({ url: url ?? '', type: type ?? '', size: length })),
  };
}

/** The author of the entries that name none. */
export function normaliseFeedAuthor(channel: XmlElement): string {
  const { author: person, ...names } = authorNodes(channel);
  const [editor] = childrenNamed(channel, 'managingeditor').map(shortText);
  const node = { ...names, ...(person && { author: person }), ...(editor?.includes('@') && mailbox(editor)) };
  return parser.handleMeta(node, 'rss', parser.options).author ?? '';
}

const mailbox = (text: string) => ({ managingeditor: { '#': text } });
const shortText = (element: XmlElement) => line(decodedTextOf(element), MAX_LENGTH.author);

function authorNodes(parent: XmlElement): ParserNode {
  const nodes: ParserNode = {};
  for (const element of childrenNamed(parent, 'author', 'atom:author', 'dc:creator', 'itunes:author').slice(0, 8)) {
    const [name] = childrenNamed(element, 'name', 'atom:name', 'email', 'atom:email').map(shortText).filter(Boolean);
    const text = name ?? (element.children.length === 0 ? shortText(element) : '');
    if (!text) continue;
    if (element.name === 'dc:creator' || element.name === 'itunes:author') nodes[element.name] ??= { '#': text };
    // feedparser reads bare text as a list of mailboxes, which would cut "Doe, Jane" at the comma.
    else nodes.author ??= !name && text.includes('@') ? { '#': text } : { name: { '#': text } };
  }
  return nodes;
}

/** All are passed as RSS categories, since feedparser splits `dc:subject` at spaces. */
function categoryNodes(entry: XmlElement): ParserNode {
  const elements = childrenNamed(entry, 'category', 'atom:category', 'dc:subject', 'media:category', 'itunes:category');
  return {
    category: elements.map((element) => ({ '#': attribute(element, 'term', 'text') || decodedTextOf(element) })),
  };
}

/** Capped here because feedparser compares every file with every other. */
function attachmentNodes(entry: XmlElement, media: XmlElement[]): ParserNode {
  const nodesOf = (elements: XmlElement[]) => elements.slice(0, MAX_COUNT.enclosures).map(fileNode);
  return {
    enclosure: nodesOf(enclosureElements(entry)),
    'media:content': nodesOf(media.filter(({ name }) => name === 'media:content')),
  };
}

export function enclosureElements(entry: XmlElement): XmlElement[] {
  const links = childrenNamed(entry, 'link', 'atom:link').filter((link) => attribute(link, 'rel') === 'enclosure');
  return [...childrenNamed(entry, 'enclosure', 'enc:enclosure'), ...links];
}

/** The URL of the file that an element names, resolved as far as `xml:base` goes. */
export function fileUrlOf(element: XmlElement): string {
  const url = attribute(element, 'url', 'href', 'src', 'rdf:resource', 'resource', 'enc:url');
  const written = url || (element.inner.includes('</') ? '' : decodedTextOf(element));
  return element.base ? urlField(written, element.base) : written;
}

function fileNode(element: XmlElement): ParserNode {
  const length = attribute(element, 'length', 'filesize', 'enc:length');
  const type = attribute(element, 'type', 'enc:type');
  return { '@': { url: fileUrlOf(element), type, medium: attribute(element, 'medium'), length, filesize: length } };
}
