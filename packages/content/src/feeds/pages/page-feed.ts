import { decodeHTMLStrict } from 'entities';
import { parseDate } from '../../dates/parse-date.ts';
import { type Head, metaContents, readHead } from '../../html/head.ts';
import { httpUrl } from '../../html/index.ts';
import { parsePage } from '../../html/parse.ts';
import { SelectableTree } from '../../html/select.ts';
import { type Element, findAll, findTag } from '../../html/tree.ts';
import { bareEntryOf } from '../details.ts';
import { BARE_FEED, type Feed, NotAFeedError, type PageRule } from '../entry.ts';
import { markedBaseOf } from '../feed-path.ts';
import { languageField, line, MAX_LENGTH, urlField } from '../fields.ts';
import { isObject, type JsonObject, listOf, textOf } from '../json-feed.ts';
import { chromeTest, findLists, mayBePost } from './find-lists.ts';
import { H_FEED, postsByRule, ruleFor } from './page-rule.ts';
import { isLink, type Page, type Post, pageKeyOf, shownText, summaryAfter } from './post.ts';

const ARTICLE_TYPE = /Article|Posting|Report|Recipe/;
const MIN_PARAGRAPH_LENGTH = 80;
const TEASER_LENGTH = 400;
/** More than an article suggests for further reading. */
const MANY_POSTS = 15;
/** How much prose beside the posts makes a page an article: if it says that it is one, and if it does not. */
const ARTICLE_PROSE = { declared: 200, undeclared: 500 };

const typeOf = (thing: JsonObject) => listOf(thing['@type']).map(textOf).join();
const isArticle = (thing: JsonObject) => ARTICLE_TYPE.test(typeOf(thing));
const objectsIn = (...values: unknown[]) => values.flatMap(listOf).filter(isObject);

/** What a page's JSON-LD describes. A block that is no JSON describes nothing. */
function thingsOf({ jsonLd }: Head): JsonObject[] {
  const blocks = jsonLd.flatMap((json) => {
    try {
      return objectsIn(JSON.parse(json.replace(/[\t\n\r]/g, ' ')));
    } catch {
      return [];
    }
  });
  return blocks.flatMap((block) => objectsIn(block, block['@graph'])).flatMap((it) => objectsIn(it, it.mainEntity));
}

const addressIn = (value: unknown) => textOf(isObject(value) ? (value.url ?? value['@id']) : value);
const addressOf = (thing: JsonObject) =>
  textOf(thing.url) || addressIn(thing.mainEntityOfPage) || textOf(thing.item) || textOf(thing['@id']);

/** The posts that JSON-LD lists. One that it does not name goes by the text of the page's link to it. */
function declaredPosts(page: Page, things: JsonObject[]): Post[] {
  const members = things.flatMap((thing) => [
    ...objectsIn(thing, thing.blogPost, thing.blogPosts, thing.hasPart).filter(isArticle),
    ...(typeOf(thing).includes('ItemList') ? objectsIn(thing.itemListElement) : []),
  ]);
  const linkTexts = new Map<string, string>();
  for (const link of members.length > 0 ? findAll(page.tree.root, isLink) : []) {
    const url = httpUrl(link.properties.href ?? '', page.baseUrl);
    linkTexts.set(url, linkTexts.get(url) || shownText(link));
  }
  return members.flatMap((member) => {
    const thing = isObject(member.item) ? { ...member, ...member.item } : member;
    const href = addressOf(thing);
    const url = httpUrl(href, page.baseUrl);
    const title = decodeHTMLStrict(textOf(thing.headline) || textOf(thing.name)) || linkTexts.get(url);
    if (!title || !mayBePost(page, url) || typeOf(thing).includes('Navigation')) return [];
    const summary = decodeHTMLStrict(textOf(thing.description));
    const image = addressIn(listOf(thing.image)[0]);
    return { href, url, title, summary, image, publishedAt: parseDate(textOf(thing.datePublished)) };
  });
}

/** The lengths of the paragraphs below an element, but for those in what `isApart`. */
const paragraphsIn = (parent: Element, isApart: (element: Element) => boolean) =>
  findAll(parent, (element) => element.tagName === 'p' || isApart(element))
    .filter((element) => !isApart(element))
    .map((paragraph) => ({ paragraph, length: shownText(paragraph).length }))
    .filter(({ length }) => length >= MIN_PARAGRAPH_LENGTH);

const sum = (numbers: number[]) => numbers.reduce((total, number) => total + number, 0);

/** Whether the page is one text, beside which the posts are only further reading. */
function isOneArticle(page: Page, head: Head, things: JsonObject[], posts: Post[], isChrome: (it: Element) => boolean) {
  const cards = new Set(posts.flatMap(({ card }) => card ?? []));
  const teasers = new Set(
    [...cards].map((card) => summaryAfter(page, card)).filter((it) => shownText(it).length <= TEASER_LENGTH),
  );
  const isApart = (element: Element) => cards.has(element) || isChrome(element) || teasers.has(element);
  const paragraphs = paragraphsIn(page.tree.root, isApart);
  const prose = sum(paragraphs.map(({ length }) => length));
  const listed = sum(posts.map(({ title, summary }) => title.length + Math.min(summary.length, TEASER_LENGTH)));
  const isOwn = (thing: JsonObject) => !mayBePost(page, httpUrl(addressOf(thing), page.baseUrl));
  if (things.filter(isArticle).some(isOwn) || head.meta.has('article:published_time')) {
    // An article's sections may each have a link for a heading, and so pass for cards.
    const inCards = [...cards].map((card) => sum(paragraphsIn(card, isChrome).map(({ length }) => length)));
    const beyondTeasers = sum(inCards.map((length) => Math.max(length - TEASER_LENGTH, 0)));
    return prose + beyondTeasers > Math.max(ARTICLE_PROSE.declared, listed / 2);
  }
  // A front page has much text too, but in scraps, where an article's paragraphs stand together.
  const byParent = new Map<Element | undefined, number>();
  for (const { paragraph, length } of paragraphs) {
    const parent = page.tree.parentOf(paragraph);
    byParent.set(parent, (byParent.get(parent) ?? 0) + length);
  }
  const text = posts.length < MANY_POSTS ? prose : Math.max(prose / 4, ...byParent.values());
  return text > Math.max(ARTICLE_PROSE.undeclared, listed);
}

/** Keeps the first post of each address. */
function distinct(posts: Post[], keyOf: (url: string) => string = pageKeyOf): Post[] {
  const seen = new Set<string>();
  return posts.filter(({ url }) => !seen.has(keyOf(url)) && seen.add(keyOf(url)));
}

function findPosts(page: Page, head: Head): { posts: Post[]; rule?: PageRule } {
  const isChrome = chromeTest(page);
  const things = thingsOf(head);
  const declared = distinct(declaredPosts(page, things));
  const entries = distinct(postsByRule(page, H_FEED).filter(({ url }) => mayBePost(page, url)));
  const lists = findLists(page, isChrome);
  const order = new Map(findAll(page.tree.root, isLink).map((link, place) => [link, place]));
  const shown = distinct(lists.flat().sort((a, b) => (order.get(a.link) ?? 0) - (order.get(b.link) ?? 0)));

  const stated = declared.length > 1 ? { posts: declared } : { posts: entries, rule: H_FEED };
  const shownKeys = new Set(shown.map(({ url }) => pageKeyOf(url)));
  const alsoShown = stated.posts.filter(({ url }) => shownKeys.has(pageKeyOf(url))).length;
  // A front page often states only its top stories.
  const isPartial = shown.length > 1.5 * stated.posts.length && alsoShown >= stated.posts.length / 2;
  const isStated = stated.posts.length > 1 ? !isPartial : shown.length === 0;
  const posts = isStated ? stated.posts : distinct([...(alsoShown > 0 ? stated.posts : []), ...shown]);
  if (posts.length === 0) throw new NotAFeedError('the page has no list of posts; a page_rule can point one out');
  if (isOneArticle(page, head, things, isStated ? [...posts, ...shown] : lists.flat(), isChrome)) {
    throw new NotAFeedError(
      'the page is one article, not a list of posts; give the page that lists it, or a page_rule',
    );
  }
  return isStated ? stated : { posts, rule: ruleFor(page, lists) };
}

/**
 * Makes a feed of the posts that a page lists: those that `rule` selects, or else those of its JSON-LD, its h-feed or
 * its repeated structure.
 * @throws {NotAFeedError}
 */
export function readPageFeed(html: string, url: string, rule?: PageRule | null): Feed {
  const head = readHead(html, url);
  const page = { tree: new SelectableTree(parsePage(html)), url: new URL(url), baseUrl: head.baseUrl };
  // A rule may select the parts of one page, so there a fragment counts.
  const found = rule ? { posts: distinct(postsByRule(page, rule), String), rule } : findPosts(page, head);
  if (found.posts.length === 0) throw new NotAFeedError('the page_rule selects no post with a link on the page');
  const base = head.baseUrl === url ? markedBaseOf(url) : head.baseUrl;
  const next = head.links.find(({ rel }) => rel === 'next') ?? page.tree.select('a[rel~=next]')[0]?.properties;
  const language = languageField(findTag(page.tree.root, 'html')?.properties.lang ?? '');
  return {
    ...BARE_FEED,
    title: line(head.title, MAX_LENGTH.title) || page.url.hostname,
    siteUrl: url,
    description: line(metaContents(head, ['description', 'og:description'])[0] ?? '', MAX_LENGTH.description),
    language,
    nextUrl: urlField(next?.href ?? '', head.baseUrl),
    pageRule: found.rule,
    entries: found.posts.map((post) => ({ sourceKey: 0, read: () => bareEntryOf({ ...post, language }, base) })),
  };
}
