import { DROPPED, names } from '../../html/elements.ts';
import { httpUrl } from '../../html/index.ts';
import { type Element, find, findAll, isText } from '../../html/tree.ts';
import { dateIn, isLink, isTitle, type Page, type Post, pageKeyOf, postOf, shownText, titleIn } from './post.ts';

// Finds a page's posts by its structure alone. Links that the same tags lead down to make a list, and a list is judged
// by how much its members look like posts: by their titles, their addresses, and what their cards show.

interface Link {
  link: Element;
  href: string;
  /** Of the page that it leads to. */
  key: string;
}

type Titled = Link & { title: string; isHeadline: boolean };
export type ListedPost = Post & Titled & { card: Element; score: number };

const CHROME_TAGS = names('nav aside footer dialog noscript');
const CHROME_ROLES = names('navigation banner contentinfo complementary dialog menu menubar search');
const CHROME_NAME =
  /(?:^|[\s_-])(?:nav|navbar|navigation|(?:mega|sub)?menu|dropdown|footer|sidebar|breadcrumbs?|pagination|pager|cookies?|consent|modal|share|social|comments|blogroll)(?:$|[\s_-])/i;
/** Lists of posts, and a site's own business. */
const NOT_A_POST =
  /\/(?:tags?|categor(?:y|ies)|topics?|authors?|users?|profiles?|search|label)\/[^/]*\/?$|\/page\/\d+\/?$|\/(?:log-?in|sign-?(?:in|up)|register|subscribe|privacy(?:-policy)?|terms|contact(?:-us)?|about(?:-us)?|feed|rss)(?:\.\w+|\/)?$|^(?:\/[a-z]+)?\/(?:19|20)\d\d(?:\/\d\d?)?\/?$|\.(?:jpe?g|png|gif|webp|svg|xml|zip)$/i;
const NOT_A_POST_QUERY = /[?&](?:paged?|tag|cat|author|share|replytocom)=/i;
/** Several words, a number or a date, where a section's address has a word or two. */
const POST_PATH = /[^/_-]+(?:[_-][^/_-]+){3}|\d{4}|(?:%[\da-f]{2}){9}/i;
const CALL_TO_READ =
  /^\W*(?:(?:read|learn|see|view|show|find out|continue)\b.{0,16}|continue reading.*|read more.*|(?:more|older|newer|all)(?: \w+)?|permalink|\d+ comments?|weiterlesen|lire la suite|leer más|続きを読む)\W*$/i;

/** A link after this many characters of a sentence is part of it. */
const SENTENCE_START = 30;
const HEADLINE_LENGTH = 20;
/** How far above its link the card of a post that is alone in its list may be. */
const LONE_CARD_HEIGHT = 3;
/** The least mean score of a list of posts. Two posts make a list only with twice that. */
const MIN_SCORE = 2;
/** What a post outside the main list needs when its address is of another form. */
const SURE_SCORE = 6;

/** A character of Chinese, Japanese or Korean says about as much as three letters. */
const lengthOf = (text: string) => text.length + 2 * (text.match(/[\u3040-\u9fff\uac00-\ud7af]/g)?.length ?? 0);

const isMain = ({ tagName, properties }: Element) => tagName === 'main' || properties.role === 'main';

/** Gives a test for what surrounds a page's content: its menus, sidebars and footer. */
export function chromeTest({ tree }: Page): (element: Element) => boolean {
  const pageLength = shownText(tree.root).length;
  return (element) => {
    const { tagName, properties } = element;
    if (DROPPED.has(tagName)) return true;
    const isMarked =
      CHROME_TAGS.has(tagName) ||
      CHROME_ROLES.has(properties.role ?? '') ||
      (tagName === 'header' && tree.parentOf(element)?.tagName === 'body');
    // A post's classes name its tags, and a wrapper's name what is beside it, as in "has-sidebar".
    const isNamed = tagName !== 'article' && CHROME_NAME.test(`${properties.class ?? ''} ${properties.id ?? ''}`);
    if (!isMarked && !isNamed) return false;
    return !isMain(element) && !find(element, isMain) && (isMarked || shownText(element).length < pageLength / 2);
  };
}

/** Whether an address may be that of one of the page's posts. */
export function mayBePost(page: Page, url: string): boolean {
  if (!url || pageKeyOf(url) === pageKeyOf(page.url)) return false;
  const { pathname, search } = new URL(url);
  return (pathname !== '/' || search !== '') && !NOT_A_POST.test(pathname) && !NOT_A_POST_QUERY.test(search);
}

function isInSentence({ tree }: Page, link: Element): boolean {
  const siblings = tree.parentOf(link)?.children ?? [];
  const before = siblings[siblings.indexOf(link) - 1];
  const text = before && isText(before) ? before.value.trim() : '';
  return text.length >= SENTENCE_START && dateIn(text) === undefined;
}

function linksOf(page: Page, isChrome: (element: Element) => boolean): Link[] {
  return findAll(page.tree.root, (element) => isLink(element) || isChrome(element)).flatMap((link) => {
    const { href = '', rel = '' } = link.properties;
    const url = isLink(link) && !/\b(tag|author|next|prev)\b/.test(rel) ? httpUrl(href, page.baseUrl) : '';
    return mayBePost(page, url) && !isInSentence(page, link) ? { link, href, key: pageKeyOf(url) } : [];
  });
}

/** Gives a function that finds the largest element around a link in which none of `links` leads elsewhere. */
function cardFinder({ tree }: Page, links: Link[]) {
  const keys = new Map<Element, string | null>();
  for (const { link, key } of links) {
    for (const around of tree.lineOf(link))
      keys.set(around, (keys.get(around) ?? key) === key && keys.get(around) !== null ? key : null);
  }
  return ({ link, key }: Link) => tree.lineOf(link).findLast((around) => keys.get(around) === key) ?? link;
}

/** A picture or a "Read more" goes by the heading beside it. */
function titled(page: Page, found: Link, card: Element): Titled {
  const { link } = found;
  const inner = titleIn(link);
  const text = shownText(inner ?? link);
  if (text && !CALL_TO_READ.test(text) && (inner || dateIn(text) === undefined || text.length > HEADLINE_LENGTH)) {
    // A heading may also hold small links, to a section or a source.
    const around = page.tree.lineOf(link).slice(0, 3).find(isTitle);
    return {
      ...found,
      title: text,
      isHeadline: Boolean(inner ?? (around && shownText(around).length < 4 * text.length)),
    };
  }
  const beside = titleIn(card);
  const label = link.properties['aria-label'] ?? link.properties.title ?? '';
  const isOwn = beside && !find(beside, isLink) && !page.tree.lineOf(beside).some(isLink);
  return { ...found, title: isOwn ? shownText(beside) : text ? '' : label, isHeadline: Boolean(isOwn) };
}

const siteOf = ({ hostname }: URL) => hostname.split('.').slice(-2).join('.');

function scoreOf(page: Page, post: Post & Titled & { card: Element }): number {
  const url = new URL(post.url);
  const length = lengthOf(post.title);
  const signs: [boolean, number][] = [
    [post.isHeadline, 1.5],
    [length >= HEADLINE_LENGTH, 1],
    [length >= 2 * HEADLINE_LENGTH, 1],
    [POST_PATH.test(url.pathname + url.search), 1.5],
    [/\/(?:blog|posts?|news|articles?|stor(?:y|ies)|notes|essays)\/./.test(url.pathname), 1],
    [post.publishedAt !== undefined, 2],
    [post.summary !== '', 1],
    [post.image !== '', 0.5],
    [
      page.tree
        .lineOf(post.link)
        .slice(0, 6)
        .some(({ tagName }) => tagName === 'article'),
      0.5,
    ],
    [siteOf(url) !== siteOf(page.url), -1],
  ];
  return signs.reduce((sum, [isThere, weight]) => sum + (isThere ? weight : 0), 0);
}

/** The cards of one list are alike, so one that has no neighbour to end it goes no further up than most. */
function listOf(page: Page, links: Titled[], cardOf: (link: Titled) => Element): ListedPost[] {
  const heights = links.map((link) => page.tree.lineOf(link.link).indexOf(cardOf(link)));
  const usual = Math.min(
    heights.toSorted((a, b) => a - b)[heights.length >> 1] ?? 0,
    links.length > 1 ? Infinity : LONE_CARD_HEIGHT,
  );
  return links.map((link, index) => {
    const card = page.tree.lineOf(link.link)[Math.min(heights[index] ?? 0, usual)] ?? link.link;
    const post = { ...postOf(page, card, link.href, link.title), ...link, card };
    return { ...post, score: scoreOf(page, post) };
  });
}

/** Addresses that one template makes have the same form: the host, the first folder, and as many more. */
function formOf({ url }: Post): string {
  const { hostname, pathname } = new URL(url);
  const folders = pathname.split('/').filter(Boolean).slice(0, -1);
  return `${hostname} ${folders[0]?.replace(/\d+/g, '0')} ${folders.length}`;
}

const meanScore = (list: ListedPost[]) => list.reduce((sum, { score }) => sum + score, 0) / list.length;
const distinct = (list: ListedPost[]) => new Set(list.map(({ key }) => key)).size;
const weightOf = (list: ListedPost[]) => Math.sqrt(distinct(list)) * meanScore(list) ** 2;

function isListOfPosts(list: ListedPost[]): boolean {
  const count = distinct(list);
  const hasOwnTitles = new Set(list.map(({ title }) => title)).size > count / 2;
  return count >= 2 && hasOwnTitles && meanScore(list) >= (count === 2 ? 2 : 1) * MIN_SCORE;
}

/** The lists that hold a page's posts, the main one first; none if the page has no such list. */
export function findLists(page: Page, isChrome: (element: Element) => boolean): ListedPost[][] {
  const links = linksOf(page, isChrome);
  const ownPart = cardFinder(page, links);
  const candidates = links.map((link) => titled(page, link, ownPart(link))).filter(({ title }) => title);
  // A card also links to its section and its author, and a whole post to anything. Those links do not end it.
  const headlines = candidates.filter(({ isHeadline }) => isHeadline);
  const headlineCard = cardFinder(page, headlines);
  const plainCard = cardFinder(page, candidates);

  const cardOf = (link: Titled) => (link.isHeadline && headlines.length > 1 ? headlineCard : plainCard)(link);

  const byPath = new Map<string, Titled[]>();
  for (const candidate of candidates) {
    const path = page.tree
      .lineOf(candidate.link)
      .map(({ tagName }) => tagName)
      .join();
    if (!byPath.get(path)?.push(candidate)) byPath.set(path, [candidate]);
  }
  const lists = [...byPath.values()]
    .map((list) => listOf(page, list, cardOf))
    .sort((a, b) => weightOf(b) - weightOf(a));
  const main = lists.find(isListOfPosts);
  if (!main) return [];

  // A front page has a lead story and many blocks, each with markup of its own.
  const forms = new Set(main.map(formOf));
  const cards = new Set(main.map(({ card }) => card));
  const taken = new Set(main.map(({ key }) => key));
  const others = lists.map((list) => {
    const mean = meanScore(list);
    const belongs = (post: ListedPost) =>
      !taken.has(post.key) &&
      (post.isHeadline || !page.tree.lineOf(post.link).some((around) => cards.has(around))) &&
      Math.min(mean, post.score + 1) >= Math.min(forms.has(formOf(post)) ? MIN_SCORE + 1 : SURE_SCORE, meanScore(main));
    const added = list.filter(belongs);
    for (const { key, card } of added) {
      taken.add(key);
      cards.add(card);
    }
    return added;
  });
  return [main, ...others.filter((list) => list.length > 0)];
}
