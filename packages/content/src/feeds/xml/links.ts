import { urlOf } from './constructs.ts';
import { attribute, childrenNamed, firstValue, type XmlElement } from './element.ts';

/** The page that an entry or a channel links to: its first alternate link, one to HTML before any other. */
export function pageUrlOf(parent: XmlElement, feedUrl: string): string {
  const links = childrenNamed(parent, 'link', 'atom:link').filter(isAlternate);
  const ranked = [...links.filter(isPage), ...links];
  return firstValue(ranked, (link) => urlOf(link, feedUrl, 'href', 'rdf:resource')) ?? '';
}

function isAlternate(link: XmlElement): boolean {
  return /^$|(^|[\s/])alternate(\s|$)/i.test(attribute(link, 'rel'));
}

export function linksOf(parent: XmlElement, rel: string): XmlElement[] {
  return childrenNamed(parent, 'link', 'atom:link').filter((link) =>
    attribute(link, 'rel').toLowerCase().split(/\s+/).includes(rel),
  );
}

export function isPage(link: XmlElement): boolean {
  return /^$|html/i.test(attribute(link, 'type'));
}
