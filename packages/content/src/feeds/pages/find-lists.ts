// Finds a page's posts by its structure alone. Links that the same tags lead down to make a list, and a list is judged
// by how much its members look like posts: by their titles, their addresses, and what their cards show.

import { groupBy, groupByEach, sumOf } from '@freshet/base/collections';
import { isInMain, isLink, isMain } from '../../articles/elements.ts';
import { lengthOf } from '../../articles/lines.ts';
import { BLOCKS } from '../../html/elements.ts';
import { type Element, find, findAll, findTag, isBlank, isText } from '../../html/tree.ts';
import { type Link, linksOf, textBefore } from './links.ts';
import { dateIn, distinct, isTitle, type Page, type Post, postOf, shownText, siteOf, titleIn } from './post.ts';

type Labelled = Link & { text: string; isHeadline: boolean };
type ListedPost = Post & Labelled & { card: Element; score: number };

/** Several words, a number or a date, where a section's address has a word or two. */
export const POST_PATH = /[^/_-]+(?:[_-][^/_-]+){3}|\d{4}|(?:%[\da-f]{2}){9}/i;
const DAY_OR_SERIAL = /\b20\d\d[/-]\w{2,3}[/-]\d\d\b|\d{6,}/;
const POST_FOLDER = /\/(?:blog|posts?|p|news|articles?|stor(?:y|ies)|notes|essays|writing)\/./;
const CALL_TO_READ =
  /^\W*(?:(?:read|learn|see|view|show|find out|continue)\b.{0,16}|continue reading.*|read more.*|(?:more|older|newer|all)(?: \w+)?|permalink|\d+ comments?|weiterlesen|lire la suite|leer más|続きを読む)\W*$/i;
/** A date with no year, or an age. */
const RECENT_DATE =
  /\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.? \d\d?\b|\b\d\d? (?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)|\d ?[a-z]{1,7} ago\b/i;

const HEADLINE_LENGTH = 20;
const SUMMARY_LENGTH = 110;
const MAX_TITLE_LENGTH = 200;
/** How far above its link the card of a post that is alone in its list may be. */
const LONE_CARD_HEIGHT = 3;
/** A card with no headline links to its section, its author and so on: to no more pages than this. */
const MAX_CARD_LINKS = 6;
/** The least mean score of a list of posts. Two make a list only with twice that, or with dates. */
const MIN_SCORE = 2;
/** What a post outside the main list needs when its address is of another form. */
const SURE_SCORE = 6;
/** A list with this share of the main one's score is another section of the page, with addresses of its own form. */
const PEER_SHARE = 0.75;
/** A list this long, which has most of a page's links, may be an archive of bare titles. */
const ARCHIVE_LENGTH = 8;

const groupsOf = <T>(members: T[], keyOf: (member: T) => string) => [
  ...groupByEach(members, (it) => [keyOf(it)]).values(),
];

const targetCount = (links: Link[]) => new Set(links.map(({ key }) => key)).size;

/** Gives a function for the pages that `links` lead to from within an element. It stops counting past `limit`. */
function targetFinder({ tree }: Page, links: Link[], limit: number): (element: Element) => string[] {
  const targets = new Map<Element, string[]>();
  for (const { link, key } of links) {
    for (const around of tree.lineOf(link)) {
      const keys = targets.get(around) ?? [];
      if (keys.length > limit || keys.includes(key)) break;
      targets.set(around, [...keys, key]);
    }
  }
  return (element) => targets.get(element) ?? [];
}

const isDateOrNumber = (text: string) =>
  text.length <= HEADLINE_LENGTH && (dateIn(text) !== undefined || RECENT_DATE.test(text) || !/\p{L}/u.test(text));

const hasOwnText = ({ children }: Element) => children.some((it) => isText(it) && !isBlank(it));

/** A link may be a whole card. Its title is then its longest text, apart from its date and the summary that ends it. */
function titleAmong(link: Element): string {
  const texts = (hasOwnText(link) ? [] : findAll(link, hasOwnText))
    .map(shownText)
    .filter((text) => !isDateOrNumber(text));
  const short = texts.filter((text, index) => index === 0 || text.length < SUMMARY_LENGTH);
  return short.sort((a, b) => b.length - a.length)[0] ?? shownText(link);
}

function labelled({ tree }: Page, found: Link): Labelled {
  const inner = titleIn(found.link);
  const text = inner ? shownText(inner) : titleAmong(found.link);
  // A heading may also hold small links, to a section or a source.
  const around = tree.lineOf(found.link).slice(0, 3).find(isTitle);
  const isTitled = inner !== undefined || (around !== undefined && shownText(around).length < 4 * text.length);
  const says = text !== '' && (isTitled || !isDateOrNumber(text)) && !CALL_TO_READ.test(text);
  return { ...found, text: says ? text : '', isHeadline: says && isTitled };
}

/** The same few words on links to several pages are a button, in any language. */
function withoutButtonTexts(links: Labelled[]): Labelled[] {
  const short = links.filter(({ text, isHeadline }) => !isHeadline && text.length <= HEADLINE_LENGTH);
  const buttons = new Set(groupsOf(short, ({ text }) => text).flatMap((same) => (targetCount(same) > 2 ? same : [])));
  return links.map((link) => (buttons.has(link) ? { ...link, text: '' } : link));
}

/** A picture, a date or a button goes by the heading beside it, or else by the first line there that may be a title. */
function titleBeside(page: Page, { link }: Link, card: Element): Pick<Labelled, 'text' | 'isHeadline'> {
  const isUnlinked = (part: Element) => !find(part, isLink) && !page.tree.lineOf(part).some(isLink);
  const heading = titleIn(card);
  if (heading && isUnlinked(heading)) return { text: shownText(heading), isHeadline: true };
  const texts = heading || shownText(link) === '' ? [] : findAll(card, hasOwnText).filter(isUnlinked).map(shownText);
  const fits = (text: string) => lengthOf(text) > HEADLINE_LENGTH && text.length <= MAX_TITLE_LENGTH;
  const { alt = '' } = findTag(link, 'img')?.properties ?? {};
  const label = shownText(link)
    ? ''
    : (link.properties['aria-label'] ?? link.properties.title ?? (fits(alt) ? alt : ''));
  return { text: texts.find(fits) ?? label, isHeadline: false };
}

function scoreOf(page: Page, post: Omit<ListedPost, 'score'>): number {
  const url = new URL(post.url);
  const length = lengthOf(post.title);
  const folder = page.url.pathname.replace(/\/?$/, '/');
  const beside = shownText(post.card).replace(post.title, '');
  const line = page.tree.lineOf(post.link);
  const signs: [boolean, number][] = [
    [post.isHeadline, 1.5],
    [length >= HEADLINE_LENGTH, 1],
    [length >= 2 * HEADLINE_LENGTH, 1],
    [POST_PATH.test(url.pathname + url.search), 1.5],
    [POST_FOLDER.test(url.pathname) || (folder !== '/' && url.pathname.startsWith(folder)), 1],
    [post.publishedAt !== undefined, 2],
    [post.publishedAt === undefined && beside.length <= MAX_TITLE_LENGTH && RECENT_DATE.test(beside), 1.5],
    [post.summary !== '', 1],
    [post.image !== '', 0.5],
    [line.slice(0, 6).some(({ tagName }) => tagName === 'article'), 0.5],
    [siteOf(url) !== siteOf(page.url), -1],
  ];
  return sumOf(signs, ([isThere, weight]) => (isThere ? weight : 0));
}

const median = (numbers: number[]) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1] ?? 0;

/** Gives a function that makes posts of links that one template wrote. */
function listMaker(page: Page, all: Labelled[]): (links: Labelled[]) => ListedPost[] {
  const headlines = all.filter(({ isHeadline }) => isHeadline);
  const [headlinesIn, linksIn] = [targetFinder(page, headlines, 2), targetFinder(page, all, MAX_CARD_LINKS)];
  const headlinesTo = groupBy(headlines, ({ key }) => key);
  return (links) => {
    const membersIn = targetFinder(page, links, 1);
    // A card ends where the next begins. A whole post may link to anything, and even have one headline in it.
    const isCardOf = ({ key, isHeadline }: Labelled, around: Element) =>
      membersIn(around).length === 1 &&
      (isHeadline
        ? headlinesIn(around).length <= (around.tagName === 'article' ? Infinity : 1)
        : headlinesIn(around).every((other) => other === key) && linksIn(around).length <= MAX_CARD_LINKS);
    const lines = links.map(({ link }) => page.tree.lineOf(link));
    const heights = links.map((link, index) => lines[index]?.findLastIndex((around) => isCardOf(link, around)) ?? 0);
    // The cards of one list are alike, so one that has no neighbour to end it goes no further up than most.
    const toArticle = lines[0]?.slice(0, LONE_CARD_HEIGHT + 1).findIndex(({ tagName }) => tagName === 'article') ?? -1;
    const loneHeight = toArticle < 0 ? LONE_CARD_HEIGHT : toArticle;
    const usual = Math.min(median(heights), targetCount(links) > 1 ? Infinity : loneHeight);

    const posts = links.flatMap((link, index) => {
      const card = lines[index]?.[Math.min(heights[index] ?? 0, usual)] ?? link.link;
      const named = link.text ? link : { ...link, ...titleBeside(page, link, card) };
      if (!named.text) return [];
      // A lead story has markup of its own, so its picture may be found before its headline.
      const [headline = named] = link.text || named.isHeadline ? [] : headlinesTo(link.key);
      const post = { ...postOf(page, card, link.href, headline.text), ...named, card };
      if (card === link.link) post.publishedAt ??= dateIn(textBefore(page, card));
      return { ...post, score: scoreOf(page, post) };
    });
    // Links to sections may stand among the cards.
    const isBare = (post: ListedPost) => !post.isHeadline && !post.summary && !post.image && !post.publishedAt;
    const isRich = posts.filter(isBare).length < posts.length / 2;
    return distinct(posts.filter((post) => !isRich || !isBare(post) || post.score >= MIN_SCORE));
  };
}

/**
 * Addresses that one template makes have the same form: the host, the depth, and a number or the first folder.
 * With a day or a serial number in them, they may be in any of the site's sections.
 */
function formOf(post: Post): string {
  const url = new URL(post.url);
  const number = DAY_OR_SERIAL.exec(url.pathname)?.[0];
  if (number) return `${siteOf(url)} ${number.length}`;
  const folders = url.pathname.split('/').filter(Boolean).slice(0, -1);
  return `${url.hostname} ${/\d{4}/.test(url.pathname) ? '' : folders[0]} ${folders.length}`;
}

const meanScore = (list: ListedPost[]) => sumOf(list, ({ score }) => score) / list.length;

function isListOfPosts(list: ListedPost[], pageLinks: number): boolean {
  const hasOwnTitles = new Set(list.map(({ title }) => title)).size > list.length / 2;
  const isArchive = list.length >= ARCHIVE_LENGTH && list.length > pageLinks / 2;
  const isWordy = median(list.map(({ title }) => title.split(' ').length)) > 2;
  const isDated = list.every(({ publishedAt }) => publishedAt !== undefined);
  if (list.length === 1)
    return isDated && list.every(({ isHeadline, card }) => isHeadline && card.tagName === 'article');
  const least = list.length === 2 && !isDated ? 2 * MIN_SCORE : isArchive && isWordy ? 0 : MIN_SCORE;
  return hasOwnTitles && meanScore(list) >= least;
}

/** A front page heads each block with a link to its section, which is the first folder of other posts' addresses. */
function withoutSections(lists: ListedPost[][]): ListedPost[][] {
  const folders = new Set(lists.flat().map(({ key }) => /^[^/?]*\/[^/?]+(?=\/)/.exec(key)?.[0]));
  const isSection = ({ key, url }: ListedPost) => folders.has(key) && !POST_PATH.test(new URL(url).pathname);
  return lists.map((list) => list.filter((post) => !isSection(post))).filter((list) => list.length > 0);
}

/** The lists that hold a page's posts, the main one first; none if the page has no such list. */
export function findLists(page: Page, isChrome: (element: Element) => boolean): ListedPost[][] {
  const { tree } = page;
  const links = withoutButtonTexts(linksOf(page, isChrome).map((link) => labelled(page, link)));
  const pathOf = ({ link, text, isHeadline }: Labelled) =>
    [isHeadline, !text, tree.lineOf(link).map(({ tagName }) => tagName)].join();
  // A link that most cards have is to their author or their section.
  const withoutShared = (alike: Labelled[]) => {
    const byTarget = groupsOf(alike, ({ key }) => key);
    return byTarget.filter((same) => same.length <= Math.max(byTarget.length / 2, 3)).flat();
  };
  const hasMain = links.some(({ link }) => tree.lineOf(link).some(isMain));
  const isOutside = ({ link }: Link) => hasMain && !isInMain(tree.lineOf(link));
  const weightOf = (list: ListedPost[]) =>
    Math.sqrt(list.length) * Math.max(meanScore(list), 0) ** 2 * (list.every(isOutside) ? 0.25 : 1);
  const lists = groupsOf(links, pathOf)
    .map(withoutShared)
    .map(listMaker(page, links))
    .filter((list) => list.length > 0)
    .map((list) => ({ list, weight: weightOf(list) }))
    .sort((a, b) => b.weight - a.weight)
    .map(({ list }) => list);
  const pageLinks = targetCount(links);
  const main = lists.find((list) => isListOfPosts(list, pageLinks));
  if (!main) return [];

  // A front page has a lead story and many blocks, each with markup of its own.
  const cards = new Set(main.map(({ card }) => card));
  const taken = new Set(main.map(({ key }) => key));
  const mainScore = meanScore(main);
  const isOwn = ({ url }: Post) => siteOf(new URL(url)) === siteOf(page.url);
  const isPeer = (list: ListedPost[]) =>
    list.length > 2 &&
    meanScore(list) >= Math.max(mainScore * PEER_SHARE, 2 * MIN_SCORE) &&
    list.every((post) => isOwn(post) && !isOutside(post));
  const forms = new Set([main, ...lists.filter(isPeer)].flat().map(formOf));
  const isWholeLine = ({ link, text }: ListedPost) =>
    shownText(tree.lineOf(link).find(({ tagName }) => BLOCKS.has(tagName))) === text;
  const others = lists.map((list) => {
    const mean = meanScore(list);
    const added = list.filter((post) => {
      if (taken.has(post.key)) return false;
      const isAlike = forms.has(formOf(post));
      const isInCard = tree.lineOf(post.link).some((around) => cards.has(around));
      // What a post cites is no post, but a front page hangs further stories under a lead.
      const standsAlone = post.isHeadline ? isOwn(post) : isAlike && isWholeLine(post);
      if ((isInCard && !standsAlone) || (isOutside(post) && !isAlike)) return false;
      const alikeScore = DAY_OR_SERIAL.test(post.url) ? MIN_SCORE : MIN_SCORE + 1;
      const least = Math.min(isAlike ? alikeScore : SURE_SCORE, Math.max(mainScore, MIN_SCORE));
      return Math.min(mean, post.score + 1) >= least;
    });
    for (const { key, card } of added) {
      taken.add(key);
      cards.add(card);
    }
    return added;
  });
  return withoutSections([main, ...others]);
}
