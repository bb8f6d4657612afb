// What kind of page this is, going by what it says about itself.

import { type Head, linkWith, metaContents } from '../html/head.ts';
import { type Element, find, findAll, rawText } from '../html/tree.ts';
import { isLink } from './elements.ts';
import { ARTICLE_TYPE, isArticle, type Thing, typeOf } from './json-ld.ts';

/** A `showcase` is a service, a collection or a listing. */
export type Kind = 'thread' | 'article' | 'product' | 'showcase' | 'unknown';

const THREAD_TYPE = /DiscussionForumPosting|QAPage/;
const SHOWCASE_TYPE = /\b(?:CollectionPage|ItemList|OfferCatalog|Service|SoftwareApplication|product\.group)\b/;
const PRODUCT_TYPE = /\bproduct(?:group)?\b/i;
const COMMENTS_ID = /^(?:comments|commentform|respond|disqus_thread)$/;
const FORUM_NAME =
  /f[oó]rum|\bforos?\b|форум|论坛|論壇|\b(?:bbs|boards|community|discuss(?:ions?)?|phpbb|vbulletin)\b/i;
const THREAD_ADDRESS = /thread|topic|\/(?:comments|discussions?|questions|t)\//i;
/** A shorter link at the start of a title may be the name of a site. */
const MIN_SUBMISSION_LENGTH = 20;
/** With more links to it, the other site is this one under another name. */
const MAX_LINKS_TO_SUBMISSION = 3;

/** JSON-LD counts first. Sites give `og:type` "article" to any page, and microdata to any teaser, so those count last. */
export function kindOf(head: Head, things: Thing[], root: Element): Kind {
  if (things.some((thing) => isArticle(thing) && !THREAD_TYPE.test(typeOf(thing)))) return 'article';
  const types = things.map(typeOf).join();
  if (THREAD_TYPE.test(types) || find(root, ({ properties }) => THREAD_TYPE.test(properties.itemtype ?? '')))
    return 'thread';

  const allTypes = [types, ...metaContents(head, ['og:type'])].join();
  if (SHOWCASE_TYPE.test(allTypes)) return 'showcase';
  if (PRODUCT_TYPE.test(allTypes)) return 'product';
  if (FORUM_NAME.test(namesOf(head)) && THREAD_ADDRESS.test(addressesOf(head))) return 'thread';
  const isMarkedUp = find(root, ({ properties }) => ARTICLE_TYPE.test(properties.itemtype ?? ''));
  return /article/.test(allTypes) || isMarkedUp || hasSignsOfPost(head, root) ? 'article' : 'unknown';
}

/** Whether a page has a time of publication, or takes comments. */
export const hasSignsOfPost = (head: Head, root: Element): boolean =>
  head.meta.has('article:published_time') ||
  Boolean(find(root, ({ properties }) => COMMENTS_ID.test(properties.id ?? '')));

/** Whether the page has a forum's name or address, or is headed by a link to another site, as an aggregator's thread is. */
export function mayBeThread(head: Head, root: Element, title: string): boolean {
  const addresses = addressesOf(head);
  if (FORUM_NAME.test(namesOf(head)) || THREAD_ADDRESS.test(addresses)) return true;
  const links = findAll(root, isLink).filter((link) => !addresses.includes(originOf(link)));
  const submission = links.find((link) => {
    const label = rawText(link).trim();
    return label.length >= MIN_SUBMISSION_LENGTH && title.startsWith(label);
  });
  const alike = submission ? links.filter((link) => originOf(link) === originOf(submission)) : [];
  return alike.length > 0 && alike.length <= MAX_LINKS_TO_SUBMISSION;
}

/** Empty for a relative link. */
const originOf = (link: Element) => /^https?:\/\/[^/]+/.exec(link.properties.href ?? '')?.[0] ?? '';

const addressesOf = (head: Head) =>
  [head.baseUrl, linkWith(head, 'canonical')?.href, ...metaContents(head, ['og:url'])].join(' ');

const namesOf = (head: Head) =>
  [addressesOf(head), head.title, ...metaContents(head, ['og:site_name', 'generator'])].join(' ');
