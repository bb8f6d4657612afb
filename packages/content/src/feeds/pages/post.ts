import { groupByEach } from '@freshet/base/collections';
import { isHeading, isLink } from '../../articles/elements.ts';
import { parseDate } from '../../dates/parse-date.ts';
import { squeezed } from '../../html/characters.ts';
import { DROPPED } from '../../html/elements.ts';
import { imageSource } from '../../html/image-urls.ts';
import { httpUrl } from '../../html/index.ts';
import type { SelectableTree } from '../../html/select.ts';
import { spacedText } from '../../html/text.ts';
import { type Element, find, findAll, findTag, isElement, type Node } from '../../html/tree.ts';

// What a page shows of one post. The element that holds all of that is the post's card.

export interface Page {
  tree: SelectableTree;
  /** Its address on its own site, which is not where it was fetched if that was a mirror or a proxy. */
  url: URL;
  fetchedUrl: URL;
  /** What the page's relative URLs resolve against. */
  baseUrl: string;
  /** What they resolve against in its entries, which keep to where it was fetched. */
  entryBase: string;
}

export interface Post {
  /** As the page wrote it. */
  href: string;
  /** Absolute, and only to judge the post by: it is resolved against the page's own address. */
  url: string;
  title: string;
  publishedAt: number | undefined;
  summary: string;
  /** Absolute, or relative to the page's `entryBase`. */
  image: string;
  card?: Element;
}

const MIN_SUMMARY_LENGTH = 40;
const MAX_KICKER_LENGTH = 20;
/** These tell the publisher which link of the page was followed. */
const PLACEMENT = /[?&](?:utm_\w+|ref_?|source)=[^&]*/g;
const MAX_DATE_LINE_LENGTH = 100;
const WRITTEN_DATE =
  /\d{4} ?[-/.年년] ?\d\d? ?[-/.月월] ?\d\d?|\d\d?[-/.] ?\d\d?[-/.] ?\d{4}|\d\d?-\p{L}{3}-\d{4}|(?:\d\d?(?:st|nd|rd|th|er|\.)? (?:de |of )?\p{L}{3,}\.?,?(?: de)?|\p{L}{3,}\.? \d\d?(?:st|nd|rd|th)?,?) \d{4}/u;
/** At the start of a text, and before no other word. */
const YEARLESS_DAY =
  /^\P{L}*?(\p{L}{3,}\.? \d\d?(?:st|nd|rd|th)?|\d\d?(?:st|nd|rd|th|er|\.)? (?:de )?\p{L}{3,})(?! ?[\p{L}\d])/u;
const MONTH_IN_PATH = /\/((?:19|20)\d\d)[/-](\d\d)\b/;
const DATE_CLASS = /(?<![a-z])(?:date|published)(?![a-z])/i;
const EDIT_NAME = /updated|modified/i;
/** These fonts draw an icon in place of its name. */
const ICON_CLASS = /material-(?:icons|symbols)/;
const TITLE_CLASS = /title|headline|heading/i;
const SUMMARY_CLASS = /summary|excerpt|description|teaser|standfirst|e-content/i;

const isUnseen = ({ tagName, properties }: Element) => DROPPED.has(tagName) || ICON_CLASS.test(properties.class ?? '');

/** The text that an element shows, on one line. */
export const shownText = (element?: Element): string => (element ? squeezed(spacedText(element, isUnseen)) : '');

export const isTitle = (element: Element) => isHeading(element) || TITLE_CLASS.test(element.properties.class ?? '');

/** The element below `parent` that is marked as a title. Of several it is the highest that is no kicker. */
export function titleIn(parent: Element): Element | undefined {
  const headings = findAll(parent, isHeading);
  const titles = headings.length > 0 ? headings : findAll(parent, (it) => isTitle(it) && !find(it, isTitle));
  const longestFirst = titles.filter(shownText).sort((a, b) => shownText(b).length - shownText(a).length);
  const isTop = ({ tagName }: Element) => headings.every((other) => other.tagName >= tagName);
  return longestFirst.find((it) => isTop(it) && shownText(it).length > MAX_KICKER_LENGTH) ?? longestFirst[0];
}

/** The time that a text names, among other words or alone. */
export const dateIn = (text: string) => parseDate(WRITTEN_DATE.exec(text)?.[0] ?? '');

/** The time that an element states, for machines or else for people. */
export function dateOf(element: Element): number | undefined {
  const { datetime, content, title } = element.properties;
  const text = shownText(element);
  return parseDate(datetime ?? content ?? title ?? '') ?? parseDate(text) ?? dateIn(text);
}

/** The date that a card marks as one: for machines, or else by a class. That of an edit comes last. */
function markedDateOf(card: Element, title: string): number | undefined {
  const isStated = ({ tagName, properties }: Element) =>
    tagName === 'time' || properties.datetime !== undefined || properties.itemprop === 'datePublished';
  const dateOfLine = (element: Element) => {
    const text = shownText(element);
    return text.length > MAX_DATE_LINE_LENGTH || (title && text.includes(title)) ? undefined : dateIn(text);
  };
  const isOfEdit = ({ properties }: Element) => {
    const name = `${properties.class} ${properties.itemprop}`;
    return EDIT_NAME.test(name) && !/published/i.test(name);
  };
  const stated = findAll(card, isStated).sort((a, b) => Number(isOfEdit(a)) - Number(isOfEdit(b)));
  const classed = findAll(card, (it) => DATE_CLASS.test(it.properties.class ?? '') && !isOfEdit(it));
  return [...stated.map(dateOf), ...classed.map(dateOfLine)].find((date) => date !== undefined);
}

/** A date in a title or a summary is about something else, so only a short text apart from them counts. */
function writtenDateOf(node: Node, title: string, read = dateIn): number | undefined {
  if (node.type === 'text') {
    const text = squeezed(node.value);
    return text.length > MAX_DATE_LINE_LENGTH || title.includes(text) ? undefined : read(text);
  }
  if (DROPPED.has(node.tagName)) return undefined;
  return node.children.reduce<number | undefined>(
    (found, child) => found ?? writtenDateOf(child, title, read),
    undefined,
  );
}

const dateOfCard = (card: Element, title: string) => markedDateOf(card, title) ?? writtenDateOf(card, title);

/** What `yearBefore` has found. It reads all of a parent's children at once, or a long list would be read for each. */
const yearsBefore = new WeakMap<Element, string | undefined>();

/** The year that the last heading among an element's earlier siblings names: '' if none, undefined with no heading. */
function yearBefore({ tree }: Page, element: Element): string | undefined {
  if (yearsBefore.has(element)) return yearsBefore.get(element);
  let year: string | undefined;
  for (const sibling of tree.parentOf(element)?.children.filter(isElement) ?? []) {
    yearsBefore.set(sibling, year);
    if (isHeading(sibling)) year = /^\d{4}$/.exec(shownText(sibling))?.[0] ?? '';
  }
  return yearsBefore.get(element);
}

/**
 * The date of a post that shows only a day, such as "March 3", if its address or an archive's heading gives the year.
 * The year is never guessed: a day to come, if taken for last year's, would keep its post from being collected.
 */
export function completedDateOf(page: Page, { card, title, url }: Post): number | undefined {
  if (!card) return undefined;
  const cardAndList = page.tree.lineOf(card).slice(0, 3);
  const yearAbove = cardAndList.map((it) => yearBefore(page, it)).find((it) => it !== undefined);
  const [, year = yearAbove, month] = MONTH_IN_PATH.exec(url) ?? [];
  return writtenDateOf(card, title, (text) => {
    const day = YEARLESS_DAY.exec(text)?.[1];
    const date = day && year ? dateIn(`${day} ${year}`) : undefined;
    return date && (!month || new Date(date).getUTCMonth() + 1 === Number(month)) ? date : undefined;
  });
}

function summaryOf(card: Element, title: string): string {
  const isMarked = ({ properties }: Element) => SUMMARY_CLASS.test(properties.class ?? '');
  const marked = findAll(card, isMarked).map(shownText);
  const paragraphs = findAll(card, ({ tagName }) => tagName === 'p').map(shownText);
  // Page builders write no paragraphs.
  const plain = findAll(card, (it) => /^(?:div|span)$/.test(it.tagName) && !it.children.some(isElement)).map(shownText);
  const texts = [
    ...marked,
    ...paragraphs.filter((text) => text.length >= MIN_SUMMARY_LENGTH),
    ...plain.filter((text) => text.length >= 2 * MIN_SUMMARY_LENGTH),
  ];
  return texts.find((text) => text && !(title && text.includes(title))) ?? '';
}

/** Some lists have no element for a post: its summary just follows its title, or its title and date. */
export function summaryAfter({ tree }: Page, card: Element): Element | undefined {
  if (!isTitle(card)) return undefined;
  const siblings = tree.parentOf(card)?.children ?? [];
  const start = siblings.indexOf(card) + 1;
  const following = siblings.slice(start, start + 4).filter(isElement);
  const end = following.findIndex((it) => it.tagName !== 'p' || find(it, isLink));
  return following.slice(0, end < 0 ? undefined : end).find((it) => shownText(it).length >= MIN_SUMMARY_LENGTH);
}

/** A definition list gives each post's date as its term. */
function dateOfTerm({ tree }: Page, card: Element): number | undefined {
  if (card.tagName !== 'dd') return undefined;
  const siblings = tree.parentOf(card)?.children ?? [];
  const term = siblings.slice(0, siblings.indexOf(card)).findLast((it) => isElement(it) && it.tagName === 'dt');
  return term && isElement(term) ? dateOfCard(term, '') : undefined;
}

/** The post that a card shows, whose address and title are known. */
export function postOf(page: Page, card: Element, href: string, title: string): Post {
  const url = httpUrl(href, page.baseUrl);
  return {
    href,
    url,
    title,
    publishedAt: dateOfCard(card, title) ?? dateOfTerm(page, card),
    summary: summaryOf(card, title) || shownText(summaryAfter(page, card)),
    image: imageSource(findTag(card, 'img')?.properties ?? {}, page.entryBase),
    card,
  };
}

export const siteOf = ({ hostname }: URL) => hostname.split('.').slice(-2).join('.');

export const withoutPlacement = (href: string) =>
  href.replace(/\?[^#]*/, (query) => query.replace(PLACEMENT, '').replace(/^&/, '?'));

/** The same for the spellings of one page's address. */
export function pageKeyOf(url: string | URL): string {
  const { hostname, pathname, search } = new URL(url);
  return `${hostname.replace(/^www\./, '')}${pathname.replace(/\/(index\.\w+)?$/, '')}${withoutPlacement(search)}`;
}

/** Keeps the first post of each address. */
export function distinct<Kept extends Post>(posts: Kept[], addressKeyOf: (url: string) => string = pageKeyOf): Kept[] {
  return [...groupByEach(posts, ({ url }) => [addressKeyOf(url)]).values()].flatMap(([first]) => first ?? []);
}
