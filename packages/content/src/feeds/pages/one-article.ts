// Tells an article with further reading from a list of posts with an introduction.

import { groupByEach, sumOf } from '@freshet/base/collections';
import { isMain } from '../../articles/elements.ts';
import { hasSignsOfPost } from '../../articles/kind.ts';
import { lengthOf, SENTENCE_LENGTH } from '../../articles/lines.ts';
import type { Head } from '../../html/head.ts';
import { type Element, find, findAll } from '../../html/tree.ts';
import { POST_PATH } from './find-lists.ts';
import { canonicalOf, NOT_A_POST } from './links.ts';
import { type Page, type Post, shownText, summaryAfter } from './post.ts';

const TEASER_LENGTH = 400;
/** A shorter heading names a site or a section. */
const MIN_HEADLINE_LENGTH = 25;
/** More than an article suggests for further reading. */
const MANY_POSTS = 15;
/** How much prose beside the posts makes a page an article, by how many signs it has of being one. */
const ARTICLE_PROSE = [1200, 500, 200];
/** With both signs, this much in one place does so however many posts there are. */
const ARTICLE_BODY = 600;
const INDEX_PATH =
  /\/(?:blogs?|news(?:room)?|press|posts|articles|archives?|stories|insights|updates|latest|writing|essays)\/?$/;

/** The paragraphs below an element, but for those in what `isApart`. Some pages only break their lines. */
function paragraphsIn(holder: Element, isApart: (element: Element) => boolean): { holder: Element; length: number }[] {
  return holder.children.flatMap((child) => {
    if (child.type === 'element' && isApart(child)) return [];
    if (child.type === 'element' && child.tagName !== 'p') return paragraphsIn(child, isApart);
    const length = lengthOf(child.type === 'text' ? child.value : shownText(child));
    return length >= SENTENCE_LENGTH ? { holder, length } : [];
  });
}

const lengthIn = (paragraphs: { length: number }[]) => sumOf(paragraphs, ({ length }) => length);

interface Clues {
  head: Head;
  /** Whether the page's JSON-LD says that it is an article. */
  isDeclared: boolean;
  isChrome: (element: Element) => boolean;
}

/** Whether the page is one text, beside which the posts are only further reading. */
export function isOneArticle(page: Page, posts: Post[], { head, isDeclared, isChrome }: Clues): boolean {
  const cards = new Set(posts.flatMap(({ card }) => card ?? []));
  const teasers = new Set(
    [...cards].map((card) => summaryAfter(page, card)).filter((it) => shownText(it).length <= TEASER_LENGTH),
  );
  const isApart = (element: Element) => cards.has(element) || isChrome(element) || teasers.has(element);
  const main = find(page.tree.root, isMain);
  const isInMain = main && cards.size > 0 && [...cards].every((card) => page.tree.lineOf(card).includes(main));
  const paragraphs = paragraphsIn(isInMain ? main : page.tree.root, isApart);
  const prose = lengthIn(paragraphs);
  const byHolder = groupByEach(paragraphs, ({ holder }) => [holder]);
  const body = [...byHolder.values()].reduce((most, held) => Math.max(most, lengthIn(held)), 0);
  const listed = sumOf(posts, ({ title, summary }) => title.length + Math.min(summary.length, TEASER_LENGTH));

  const { pathname, search } = new URL(canonicalOf(head) || page.url);
  const isIndex = pathname === '/' ? !search : INDEX_PATH.test(pathname) || NOT_A_POST.test(pathname);
  const headings = findAll(page.tree.root, (it) => it.tagName === 'h1' || cards.has(it)).filter((it) => !cards.has(it));
  const hasPostPath = !isIndex && POST_PATH.test(pathname);
  const isNamed = hasPostPath || (!isIndex && headings.some((it) => lengthOf(shownText(it)) >= MIN_HEADLINE_LENGTH));
  const saysSo = !isIndex && (isDeclared || hasSignsOfPost(head, page.tree.root));
  // A gallery or a video has little prose.
  if (saysSo && (hasPostPath || (isNamed && body > ARTICLE_BODY))) return true;
  const enough = ARTICLE_PROSE[Number(saysSo) + Number(isNamed)] ?? 0;
  if (saysSo || hasPostPath) {
    // An article's sections may each have a link for a heading, and so pass for cards.
    const inCards = [...cards].map((card) => lengthIn(paragraphsIn(card, isChrome)));
    const beyondTeasers = sumOf(inCards, (length) => Math.max(length - TEASER_LENGTH, 0));
    return prose + beyondTeasers > Math.max(enough, listed / 2);
  }
  // A front page has much text too, but in scraps, where an article's paragraphs stand together.
  const text = posts.length < MANY_POSTS && !isIndex ? prose : Math.max(prose / 4, body);
  return text > Math.max(enough, listed);
}
