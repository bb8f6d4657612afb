import { decodeHTML } from 'entities';
import { parseDate } from '../dates/parse-date.ts';
import { oneLine, startOf } from '../html/characters.ts';
import { type Head, metaContents } from '../html/head.ts';
import { type Element, findAll, rawText } from '../html/tree.ts';
import { isObject, listOf, objectsIn } from '../json.ts';
import { isArticle, type Thing, typeOf } from './json-ld.ts';

export interface Metadata {
  title: string;
  author: string;
  publishedAt: number | undefined;
}

const MAX_FIELD_LENGTH = 500;
/** Templates that have no date print year 1 or 1970. */
const EARLIEST = Date.UTC(1971, 0);
const OPENING_POST_TYPE = /DiscussionForumPosting|Question/;
const AUTHOR_KEYS = ['author', 'article:author', 'dc.creator', 'dcterms.creator', 'citation_author', 'byl'];
const DATE_KEYS = [
  'article:published_time',
  'datepublished',
  'article:published',
  'pubdate',
  'publishdate',
  'dc.date.issued',
  'dcterms.issued',
  'dc.date',
  'dcterms.date',
  'citation_publication_date',
  'date',
];
const SEPARATOR_FIRST = /^\s*[-|｜–—·:»_]/;
const SEPARATOR_LAST = /\s*[-|｜–—·:»_]\s*$/;

/** Title, author and date: from JSON-LD, then meta tags, then the document's title. Texts stop at 500 characters. */
export function readMetadata(head: Head, things: Thing[], root: Element): Metadata {
  const article = articleAmong(things);
  const meta = (keys: string[]) => metaContents(head, keys);

  const headings = findAll(root, ({ tagName }) => tagName === 'h1').map((h1) => tidy(rawText(h1)));
  const titles = [...plainTexts([article.headline, ...meta(['og:title', 'twitter:title'])]), tidy(head.title)];
  const title = [...titles, ...headings].find(Boolean) ?? '';
  const authors = [authorsOf(article, things), ...plainTexts(meta(AUTHOR_KEYS))];
  const dates = [article.datePublished, ...meta(DATE_KEYS), ...things.map((thing) => thing.datePublished)];
  return {
    title: withoutSiteName(title, headings, plainTexts(meta(['og:site_name']))[0]),
    author: authors.find((name) => name && !/^https?:/.test(name))?.replace(/^by /i, '') ?? '',
    publishedAt: plainTexts(dates)
      .filter((text) => !/^\d{4}$/.test(text))
      .map(parseDate)
      .find((time) => time !== undefined && time >= EARLIEST),
  };
}

/** The article's or the thread's text as JSON-LD gives it, unless the publisher marks it as being for subscribers. */
export function readArticleBody(things: Thing[]): string {
  const thread = things.find((thing) => OPENING_POST_TYPE.test(typeOf(thing)));
  const { articleBody, isAccessibleForFree } = articleAmong(things);
  if (thread && !articleBody) return postsOf(thread).join('\n');
  return isAccessibleForFree === false || /^false$/i.test(strings(isAccessibleForFree).join())
    ? ''
    : strings(articleBody).join('\n');
}

function postsOf(thread: Thing): string[] {
  const replies = objectsIn(thread.acceptedAnswer, thread.suggestedAnswer, thread.comment);
  return strings([thread, ...replies].map((post) => post.text));
}

const articleAmong = (things: Thing[]) => things.find(isArticle) ?? {};
const strings = (value: unknown) => listOf(value).filter((each) => typeof each === 'string');
const tidy = (text: string) => startOf(oneLine(text), MAX_FIELD_LENGTH);
/** JSON-LD and meta tags often carry entities left over from a template; a `<` in them is text. */
const plainTexts = (values: unknown[]) => strings(values).map((text) => tidy(decodeHTML(text)));

function authorsOf(article: Thing, things: Thing[]): string {
  const namesById = new Map(things.map((thing) => [thing['@id'], thing.name]));
  namesById.delete(undefined);
  const names = listOf(article.author).map((author) =>
    isObject(author) ? (author.name ?? namesById.get(author['@id'])) : author,
  );
  return tidy([...new Set(plainTexts(names))].filter(Boolean).join(', '));
}

/** Cuts a suffix only on evidence: it is the site's declared name, or the page's heading stops before it. */
function withoutSiteName(title: string, headings: string[], siteName: string | undefined): string {
  if (headings.includes(title)) return title;
  const rest = siteName && title.endsWith(siteName) ? title.slice(0, -siteName.length) : '';
  if (SEPARATOR_LAST.test(rest)) return rest.replace(SEPARATOR_LAST, '') || title;
  const leads = (heading: string) =>
    heading.length * 3 > title.length && title.startsWith(heading) && SEPARATOR_FIRST.test(title.slice(heading.length));
  return headings.find(leads) ?? title;
}
