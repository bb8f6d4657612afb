// Which of a page's links may lead to its posts.

import { groupByEach } from '@freshet/base/collections';
import { COMMENTS, FRAME_LABELS, isMarkedAsChrome } from '../../articles/chrome.ts';
import { hasLabel, isHeading, isLink, isMain } from '../../articles/elements.ts';
import { DROPPED } from '../../html/elements.ts';
import { type Head, linkWith, metaContents } from '../../html/head.ts';
import { httpUrl } from '../../html/index.ts';
import { type Element, find, findAll, findTag, isText } from '../../html/tree.ts';
import { dateIn, type Page, pageKeyOf, shownText, siteOf } from './post.ts';

export interface Link {
  link: Element;
  href: string;
  /** Of the page that it leads to. */
  key: string;
}

/** Lists of posts, and a site's own business. */
export const NOT_A_POST =
  /\/(?:tags?|tagged|categor(?:y|ies)|topics?|authors?|profiles?|search|label)\/[^/]*\/?$|\/users?\/[^/]*(?:\/\d[^/]*)?\/?$|\/page\/\d+\/?$|^\/@[^/]*\/?$|\/(?:log-?in|sign-?(?:in|up)|register|subscribe|newsletters?|comments|privacy(?:-policy)?|terms|contact(?:-us)?|about(?:-us)?|feed|rss)(?:\.\w+|\/)?$|^(?:\/[a-z]+)?\/(?:19|20)\d\d(?:\/\d\d?)?\/?$|\.(?:jpe?g|png|gif|webp|svg|xml|zip)$/i;
const NOT_A_POST_QUERY = /[?&](?:paged?|tag|cat|author|share|comment|replytocom)=/i;
/** A link after this many characters of a sentence is part of it. */
const SENTENCE_START = 30;

/** The address that a page gives itself, or '' if it gives none. */
export function canonicalOf(head: Head): string {
  const href = linkWith(head, 'canonical')?.href ?? metaContents(head, ['og:url'])[0];
  return href ? httpUrl(href, head.baseUrl) : '';
}

/** The address of a link to the site that most of these links lead to. */
function mostLinked(links: Element[], head: Head): URL | undefined {
  const targets = links.flatMap(({ properties }) => URL.parse(httpUrl(properties.href ?? '', head.baseUrl)) ?? []);
  const bySite = groupByEach(targets, (target) => [siteOf(target)]);
  return [...bySite.values()].find((same) => same.length > targets.length / 2)?.[0];
}

/** The site that most of a page's links lead to, if its menus agree: a blog's posts may mostly cite one other site. */
function linkedSiteOf(tree: Page['tree'], head: Head): URL | undefined {
  const most = mostLinked(findAll(tree.root, isLink), head);
  const menuLinks = findAll(tree.root, chromeTest({ tree })).flatMap((menu) => findAll(menu, isLink));
  const ofMenus = mostLinked(menuLinks, head);
  return most && ofMenus && siteOf(most) === siteOf(ofMenus) ? most : undefined;
}

/** Where a page that was fetched from `url` belongs: there, unless it names another site or its links do. */
export function homeOf(tree: Page['tree'], head: Head, url: URL): URL {
  const home = new URL(canonicalOf(head) || (linkedSiteOf(tree, head) ?? url).origin + url.pathname + url.search);
  return siteOf(home) === siteOf(url) ? url : home;
}

/** Gives a test for what surrounds a page's content: its menus, sidebars and footer. */
export function chromeTest({ tree }: Pick<Page, 'tree'>): (element: Element) => boolean {
  const pageLength = shownText(tree.root).length;
  const isStory = (part: Element) => isHeading(part) && part.tagName !== 'h1' && Boolean(find(part, isLink));
  return (element) => {
    const { tagName, properties } = element;
    if (DROPPED.has(tagName) || tagName === 'noscript') return true;
    // Some call their list of posts navigation, or put the lead story in the page's header.
    if (tagName === 'nav' && findTag(element, 'time') && tree.lineOf(element).some(isMain)) return false;
    const isMarked =
      isMarkedAsChrome(element) ||
      tagName === 'aside' ||
      (tagName === 'header' && tree.parentOf(element)?.tagName === 'body' && !find(element, isStory));
    // A post's classes name its tags, and a wrapper's name what is beside it, as in "sidebar-left".
    const isNamed = tagName !== 'article' && hasLabel(element, [FRAME_LABELS, COMMENTS]);
    if (!isMarked && !isNamed && properties.id !== 'secondary') return false;
    if (isMain(element) || find(element, isMain)) return false;
    const isLayout = () =>
      shownText(element).length >= pageLength / 2 || (findTag(element, 'h1') && find(element, isStory));
    return isMarked || !isLayout();
  };
}

/** Whether an address may be that of one of the page's posts. */
export function mayBePost(page: Page, url: string): boolean {
  if (!url || [page.url, page.fetchedUrl].some((own) => pageKeyOf(own) === pageKeyOf(url))) return false;
  const { pathname, search } = new URL(url);
  return (pathname !== '/' || search !== '') && !NOT_A_POST.test(pathname) && !NOT_A_POST_QUERY.test(search);
}

/** The text that stands right before an element, with no tag between them. */
export function textBefore({ tree }: Page, element: Element): string {
  const siblings = tree.parentOf(element)?.children ?? [];
  const before = siblings[siblings.indexOf(element) - 1];
  return before && isText(before) ? before.value.trim() : '';
}

export function linksOf(page: Page, isChrome: (element: Element) => boolean): Link[] {
  return findAll(page.tree.root, (element) => isLink(element) || isChrome(element)).flatMap((link) => {
    const { href = '', rel = '' } = link.properties;
    const url = isLink(link) && !/\b(tag|author|next|prev)\b/.test(rel) ? httpUrl(href, page.baseUrl) : '';
    if (!mayBePost(page, url)) return [];
    const before = textBefore(page, link);
    const isInSentence = before.length >= SENTENCE_START && dateIn(before) === undefined;
    return isInSentence ? [] : { link, href, key: pageKeyOf(url) };
  });
}
