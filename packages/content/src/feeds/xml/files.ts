import { urlField } from '../fields.ts';
import { decodedTextOf } from './constructs.ts';
import { attribute, childrenNamed, type XmlElement } from './element.ts';

const MEDIA_NAMES = new Set(['media:content', 'media:thumbnail', 'media:description']);

/** Media RSS elements, the entry's own before those inside groups. */
export function mediaIn(parent: XmlElement): XmlElement[] {
  const own = parent.children.filter(({ name }) => MEDIA_NAMES.has(name));
  return [...own, ...childrenNamed(parent, 'media:group', 'media:content').flatMap(mediaIn)];
}

export function enclosuresIn(entry: XmlElement): XmlElement[] {
  const links = childrenNamed(entry, 'link', 'atom:link').filter((link) => attribute(link, 'rel') === 'enclosure');
  return [...childrenNamed(entry, 'enclosure', 'enc:enclosure'), ...links];
}

/** The URL of the file that an element names, resolved as far as `xml:base` goes. */
export function fileUrlOf(element: XmlElement): string {
  const url = attribute(element, 'url', 'href', 'src', 'rdf:resource', 'resource', 'enc:url');
  const written = url || (element.inner.includes('</') ? '' : decodedTextOf(element));
  return element.base ? urlField(written, element.base) : written;
}
