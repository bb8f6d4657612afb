import { groupBy } from '@freshet/base/collections';
import { decodeHTMLStrict } from 'entities';
import { isLink } from '../../articles/elements.ts';
import { isArticle, readThings, type Thing, typeOf } from '../../articles/json-ld.ts';
import { spaceOut } from '../../articles/spacing.ts';
import { parseDate } from '../../dates/parse-date.ts';
import { type Head, linkWith, metaContents, readHead } from '../../html/head.ts';
import { withoutQuery } from '../../html/image-urls.ts';
import { httpUrl } from '../../html/index.ts';
import { parsePage } from '../../html/parse.ts';
import { SelectableTree } from '../../html/select.ts';
import { findAll, findTag } from '../../html/tree.ts';
import { isObject, listOf, objectsIn, textOf } from '../../json.ts';
import { keyOf } from '../../keys.ts';
import { bareEntryOf } from '../details.ts';
import { BARE_FEED, type Feed, NotAFeedError, type PageRule } from '../entry.ts';
import { markedBaseOf } from '../feed-path.ts';
import { languageField, line, MAX_LENGTH, urlField } from '../fields.ts';
import { findLists, POST_PATH } from './find-lists.ts';
import { chromeTest, homeOf, mayBePost } from './links.ts';
import { isOneArticle } from './one-article.ts';
import { H_FEED, postsByRule, ruleFor } from './page-rule.ts';
import { completedDateOf, distinct, type Page, type Post, pageKeyOf, shownText, withoutPlacement } from './post.ts';

const addressIn = (value: unknown) => textOf(isObject(value) ? (value.url ?? value['@id']) : value);
const addressOf = (thing: Thing) =>
  textOf(thing.url) || addressIn(thing.mainEntityOfPage) || textOf(thing.item) || textOf(thing['@id']);

/** The posts that JSON-LD lists. One that it does not name goes by the text of the page's link to it. */
function declaredPosts(page: Page, things: Thing[]): Post[] {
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

/**
 * A path that names one post stands in for its guid, since sites add queries that change with each request or place.
 * It is hashed, as it may hold a key from the page's own.
 */
function withGuids(posts: Post[]): (Post & { guid: string })[] {
  const pathOf = ({ url }: Post) => pageKeyOf(withoutQuery(url));
  const sharing = groupBy(posts, pathOf);
  return posts.map((post) => {
    const path = pathOf(post);
    const isNamed = sharing(path).length === 1 && POST_PATH.test(new URL(post.url).pathname);
    return { ...post, guid: isNamed ? String(keyOf(path)) : '' };
  });
}

function findPosts(page: Page, head: Head): { posts: Post[]; rule?: PageRule } {
  const isChrome = chromeTest(page);
  const things = readThings(head);
  const declared = distinct(declaredPosts(page, things));
  const entries = distinct(postsByRule(page, H_FEED).filter(({ url }) => mayBePost(page, url)));
  const lists = findLists(page, isChrome);
  const order = new Map(findAll(page.tree.root, isLink).map((link, place) => [link, place]));
  const shown = distinct(lists.flat().sort((a, b) => (order.get(a.link) ?? 0) - (order.get(b.link) ?? 0)));

  const stated = declared.length > 1 ? { posts: declared } : { posts: entries, rule: H_FEED };
  const shownKeys = new Set(shown.map(({ url }) => pageKeyOf(url)));
  const alsoShown = stated.posts.filter(({ url }) => shownKeys.has(pageKeyOf(url))).length;
  // A front page often states only its top stories, or its sections. An h-feed is seldom short of a few.
  const isPartial = shown.length > (stated.rule ? 1.5 : 1) * stated.posts.length && (alsoShown > 0 || !stated.rule);
  const isStated = stated.posts.length > 1 ? !isPartial : shown.length === 0;
  const posts = isStated ? stated.posts : distinct([...(alsoShown > 0 ? stated.posts : []), ...shown]);
  if (posts.length === 0) throw new NotAFeedError('the page has no list of posts; a page_rule can point one out');
  const isDeclared = things.filter(isArticle).some((it) => !mayBePost(page, httpUrl(addressOf(it), page.baseUrl)));
  if (isOneArticle(page, isStated ? [...posts, ...shown] : lists.flat(), { head, isDeclared, isChrome })) {
    throw new NotAFeedError(
      'the page is one article, not a list of posts; give the page that lists it, or a page_rule',
    );
  }
  return {
    // A post that moves on the page must keep its address.
    posts: posts.map((post) => ({ ...post, href: withoutPlacement(post.href) })),
    rule: isStated ? stated.rule : ruleFor(page, lists),
  };
}

/**
 * Makes a feed of the posts that a page lists: those that `rule` selects, or else those of its JSON-LD, its h-feed or
 * its repeated structure.
 * @throws {NotAFeedError}
 */
export function readPageFeed(html: string, url: string, rule?: PageRule | null): Feed {
  const head = readHead(html, url);
  const root = parsePage(html);
  spaceOut(root);
  const tree = new SelectableTree(root);
  const fetchedUrl = new URL(url);
  const home = homeOf(tree, head, fetchedUrl);
  const [baseUrl, entryBase] = head.baseUrl === url ? [home.href, markedBaseOf(url)] : [head.baseUrl, head.baseUrl];
  const page = { tree, url: home, fetchedUrl, baseUrl, entryBase };
  // A rule may select the parts of one page, so there a fragment counts.
  const found = rule ? { posts: distinct(postsByRule(page, rule), String), rule } : findPosts(page, head);
  if (found.posts.length === 0) throw new NotAFeedError('the page_rule selects no post with a link on the page');
  const next = linkWith(head, 'next') ?? page.tree.select('a[rel~=next]')[0]?.properties;
  const language = languageField(findTag(root, 'html')?.properties.lang ?? '');
  return {
    ...BARE_FEED,
    title: line(head.title, MAX_LENGTH.title) || fetchedUrl.hostname,
    siteUrl: url,
    description: line(metaContents(head, ['description', 'og:description'])[0] ?? '', MAX_LENGTH.description),
    language,
    nextUrl: urlField(next?.href ?? '', head.baseUrl),
    pageRule: found.rule,
    isListing: true,
    entries: withGuids(found.posts).map((post) => ({
      sourceKey: 0,
      read: () =>
        bareEntryOf({ ...post, publishedAt: post.publishedAt ?? completedDateOf(page, post), language }, entryBase),
    })),
  };
}
