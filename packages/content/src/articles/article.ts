import { names } from '../html/elements.ts';
import { type Head, metaContents, readHead } from '../html/head.ts';
import { ogImageUrl } from '../html/page-facts.ts';
import { parsePage } from '../html/parse.ts';
import { htmlToText, sanitizeTree } from '../html/sanitize.ts';
import {
  append,
  blockWithin,
  type Element,
  element,
  findAll,
  findTag,
  type Node,
  rawText,
  text,
} from '../html/tree.ts';
import { chooseLines, type Parts } from './choose.ts';
import { cutOut } from './cut.ts';
import { isControl, isFormula, isQuestion } from './elements.ts';
import { readThings, type Thing } from './json-ld.ts';
import { kindOf, mayBeThread } from './kind.ts';
import { isProse, type Line, totalWeight } from './lines.ts';
import { MIN_BODY_WEIGHT } from './locate.ts';
import { type Metadata, readArticleBody, readMetadata } from './metadata.ts';
import { fittedJudge, type Judge } from './sections.ts';

interface ExtractedArticle extends Metadata {
  /** Sanitised. Images still have the publisher's URLs. */
  contentHtml: string;
  /** The prose, without captions or lines that only point elsewhere, unless the article is nothing else. */
  contentText: string;
  ogImageUrl: string;
  /** Tells a page with nothing to read from one whose article was not found. */
  pageHasText: boolean;
}

/** Pages repeat and misplace these, so they leave only their content. */
const SHELL = names('html head body');
const NEVER_CONTENT = names('script style title meta link base template canvas object dialog');

/**
 * The article on a page; its content is empty when the page has none.
 * Synchronous, and slow on a hostile page: run it off the main thread, under a time limit.
 * Only the program that fits the model gives a `judge` of its own.
 */
export function extractArticle(html: string, pageUrl: string, judge = fittedJudge): ExtractedArticle {
  const head = readHead(html, pageUrl);
  const root = shownPage(parsePage(html));
  const things = readThings(head);
  const metadata = readMetadata(head, things, root);
  const pageHasText = rawText(root).trim() !== '';
  const { lead, body, footnotes } = findArticle(root, head, things, metadata.title, judge);

  const render = (bodyLines: Line[]) => {
    const parts = [
      cutOut(lead, { pictures: false }),
      cutOut(bodyLines, { pictures: true }),
      cutOut(footnotes, { pictures: false }),
    ].filter((part) => part !== undefined);
    return sanitizeTree(element('div', {}, parts), head.baseUrl);
  };
  const content = render(body);
  const prose = body.filter(isProse);
  return {
    ...metadata,
    contentHtml: content.html,
    contentText: prose.length === body.length || prose.length === 0 ? content.text : render(prose).text,
    ogImageUrl: ogImageUrl(head),
    pageHasText,
  };
}

function shownPage(page: Element): Element {
  const shells = ['html', 'body'].flatMap((name) => findTag(page, name) ?? []);
  return blockWithin(shells, shownContent(page));
}

/** The children of an element, without what is never content at any depth. */
function shownContent(parent: Element, shown: Node[] = []): Node[] {
  for (const node of parent.children) {
    if (node.type === 'text') append(shown, node);
    else if (SHELL.has(node.tagName)) shownContent(node, shown);
    else if (!NEVER_CONTENT.has(node.tagName) || isFormula(node)) {
      // That a control is there says something of the text around it. Its own text is never content.
      node.children = isControl(node) ? [] : shownContent(node);
      shown.push(isQuestion(node) ? element('div', {}, node.children) : node);
    }
  }
  return shown;
}

/** What the page shows, unless that is next to nothing and a fallback holds a whole article. */
function findArticle(root: Element, head: Head, things: Thing[], title: string, judge: Judge): Parts {
  const [description = ''] = metaContents(head, ['og:description', 'description']);
  const noscripts = findAll(root, ({ tagName }) => tagName === 'noscript');
  const page = { title, description, kind: kindOf(head, things, root), mayBeThread: mayBeThread(head, root, title) };
  const shown = chooseLines(root, page, judge);
  const weight = totalWeight([...shown.lead, ...shown.body]);
  const isThread = page.kind === 'thread';
  if (weight >= MIN_BODY_WEIGHT && !isThread) return shown;
  const fallbacks = fallbacksOf(noscripts, things).map((fallback) => chooseLines(fallback, page, judge));
  const toBeat = isThread ? 2 * weight : weight + MIN_BODY_WEIGHT;
  return fallbacks.find(({ body }) => totalWeight(body) > toBeat) ?? shown;
}

/** Where a page that is drawn by scripts keeps its text for those who run none: in `noscript`, and in JSON-LD. */
function fallbacksOf(noscripts: Element[], things: Thing[]): Element[] {
  const blocks = noscripts.map(({ children }) => element('div', {}, children));
  const paragraphs = readArticleBody(things)
    .split('\n')
    .map((markup) => element('p', {}, [text(htmlToText(markup))]));
  return [element('div', {}, blocks), element('div', {}, paragraphs)];
}
