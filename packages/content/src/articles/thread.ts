// A forum's thread: its posts are its content, each under its writer's name and its date.

import { groupByEach, sumOf } from '@freshet/base/collections';
import { type Element, isText } from '../html/tree.ts';
import { removeThreadChrome } from './chrome.ts';
import { copyOf, isContainer, isMedia, labelOf } from './elements.ts';
import { findHeadline } from './headline.ts';
import type { Kind } from './kind.ts';
import {
  heaviest,
  isSentence,
  type Line,
  POINTER,
  readLines,
  SENTENCE_LENGTH,
  totalWeight,
  WHEN,
  weightOf,
} from './lines.ts';
import { spaceOut } from './spacing.ts';

/** What each line that is no sentence costs a block, in letters: names, ranks and buttons surround a post's text. */
const FRAGMENT_COST = 20;
/** More prose than this above the first post, in letters, is no forum's notice. */
const MAX_NOTICE = 200;

/** A thread with no reply has no name that repeats. */
const LONE_POST_SHARE = 0.1;
/** A quotation is often cut short, so it is known by this many of its first characters. */
const OPENING_LENGTH = 30;
/** So many writers may say the same thing by chance. */
const MAX_CHANCE_REPEATS = 2;
const POST_LABEL = /post|message|msg/;

interface Post {
  body: Element;
  lines: Line[];
  /** The lines since the post before. */
  above: Line[];
}

/** The lines of a thread, unless the page turns out to be none. Leaves `page` as it is. */
export function threadLines(page: Element, title: string, kind: Kind): Line[] | undefined {
  const root = copyOf(page);
  removeThreadChrome(root);
  spaceOut(root);
  const lines = readLines(root, new Map());
  // A sidebar's notice may be written by the template of the posts.
  const top = findHeadline(lines, title);
  const below = top ? findPosts(lines.slice(lines.indexOf(top))) : [];
  const posts = below.length > 1 ? below : findPosts(lines);
  const [first] = posts;
  if (!first) return undefined;

  // A question may be marked up unlike its answers. But so is an article above its comments.
  const headline = findHeadline(first.above, title);
  const between = first.above.slice(headline ? first.above.indexOf(headline) + 1 : 0);
  const opening = between.filter((line) => line.length >= SENTENCE_LENGTH && line.linkShare < 0.5);
  const bylines = posts.map((post, index) => bylineOf(post, posts[index - 1]?.lines.at(-1) ?? headline));
  const signs = (line: Line) => WHEN.test(line.text) || (kind !== 'article' && POST_LABEL.test(labelOf(first.body)));
  const isSigned = bylines.filter((byline) => byline.some(signs)).length > posts.length / 2;
  const looksLikeThread = posts.length > 1 && isSigned && totalWeight(opening) <= MAX_NOTICE;
  if (kind !== 'thread' && !looksLikeThread) return undefined;

  removeMediaOutside(new Set(posts.map(({ body }) => body)), root);
  const kept = new Set([...(headline ? opening : []), ...bylines.flat(), ...withoutTemplate(posts)]);
  const thread = lines.filter((line) => kept.has(line));
  const echoes = echoesIn(thread);
  return thread.map((line) => {
    if (echoes.has(line)) return { ...line, kind: 'caption' };
    return line.kind === 'link' ? { ...line, kind: 'plain' } : line;
  });
}

/** The posts' lines, without those that most of them have, such as a subject or a button. */
function withoutTemplate(posts: Post[]): Line[] {
  const byText = groupByEach(posts, ({ lines }) => [...new Set(lines.map(({ text }) => text))]);
  const isTemplate = (line: Line) =>
    line.kind !== 'set-off' && (byText.get(line.text)?.length ?? 0) > Math.max(posts.length / 2, MAX_CHANCE_REPEATS);
  return posts.flatMap(({ lines }) => (lines.every(isTemplate) ? lines : lines.filter((line) => !isTemplate(line))));
}

/** The quotations of what was said before. Like captions, they are in the HTML and not in the text. */
function echoesIn(thread: Line[]): Set<Line> {
  const openingOf = ({ text }: Line) => text.slice(0, OPENING_LENGTH);
  const firsts = groupByEach(thread, (line) => [openingOf(line)]);
  const isEcho = (line: Line) => line.length >= OPENING_LENGTH && firsts.get(openingOf(line))?.[0] !== line;
  const quotes = groupByEach(thread, (line) => line.path.filter(({ tagName }) => tagName === 'blockquote'));
  return new Set([...quotes.values()].filter((quote) => quote.some(isEcho)).flat());
}

function findPosts(lines: Line[]): Post[] {
  const name = postName(lines);
  const posts: Post[] = [];
  let above: Line[] = [];
  for (const line of name ? lines : []) {
    const body = line.path.findLast((block) => namesOf(block).some((each) => each === name));
    const last = posts.at(-1);
    if (!body) above.push(line);
    else if (last?.body === body) last.lines.push(line);
    else {
      posts.push({ body, lines: [line], above });
      above = [];
    }
  }
  return posts;
}

/** One template writes every post, so their bodies share a name: the one that holds most prose and least else. */
function postName(lines: Line[]): string | undefined {
  const worths = new Map<string, Map<Element, number>>();
  for (const line of lines) {
    const worth = weightOf(line) - (line.kind !== 'link' && isSentence(line) ? 0 : FRAGMENT_COST);
    const innermost = new Map(line.path.flatMap((block) => namesOf(block).map((name) => [name, block] as const)));
    for (const [name, block] of innermost) {
      const blocks = worths.get(name) ?? new Map<Element, number>();
      worths.set(name, blocks.set(block, (blocks.get(block) ?? 0) + worth));
    }
  }
  const scores = [...worths].map(([name, blocks]) => [name, repeatedWorth([...blocks.values()])] as const);
  return heaviest(new Map(scores.filter(([, score]) => score > 0)));
}

/** The best block counts little, since it may be the one around all the posts. */
function repeatedWorth(worths: number[]): number {
  const [best = 0, ...others] = worths.toSorted((a, b) => b - a);
  const rest = sumOf(others, Number);
  return rest + Math.min(best, Math.max(rest, best * LONE_POST_SHARE));
}

/** A block's classes, id and itemprop, without the numbers that tell one post from the next. */
function namesOf(block: Element): string[] {
  if (!isContainer(block) && !/^(?:blockquote|li|dd)$/.test(block.tagName)) return [];
  const { class: classes = '', id = '', itemprop = '' } = block.properties;
  return `${itemprop} ${classes} ${id}`.replace(/\d+/g, '').match(/\S+/g) ?? [];
}

/** The name and the date among the lines above a post, which are those nearer to it than to the one before. */
function bylineOf({ lines, above }: Post, previous: Line | undefined): Line[] {
  const frame = lines[0]?.path.find((block, depth) => previous?.path[depth] !== block);
  const own = above.filter((line) => line.length < SENTENCE_LENGTH && frame && line.path.includes(frame));
  const date = own.findLast(({ text }) => WHEN.test(text) && !/^\D+[:：]/.test(text));
  const writer = own.find((line) => line.linkShare > 0 && /\p{L}{2}/u.test(line.text) && !POINTER.test(line.text));
  return own.filter((line) => line === writer || line === date);
}

/** Avatars and badges are not part of a post. */
function removeMediaOutside(bodies: Set<Element>, parent: Element): void {
  parent.children = parent.children.filter((child) => isText(child) || !isMedia(child));
  for (const child of parent.children) if (!isText(child) && !bodies.has(child)) removeMediaOutside(bodies, child);
}
