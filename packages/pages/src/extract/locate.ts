import { escapeHtml } from '@freshet/html';
import { Readability } from '@mozilla/readability';
import JSDOMParser from '@mozilla/readability/JSDOMParser.js';
import { lengthOf } from './measure.ts';
import { type Element, isBlock, isLink, isMedia, isText, type Node, type Text } from './tree.ts';

/** Below this length Readability retries with looser rules. Its default of 500 pads short posts with chrome. */
const MIN_ARTICLE_LENGTH = 140;
const COMMAS = /[,،，、]/g;

/**
 * Asks Readability which of the page's texts make up the article.
 *
 * It is shown an outline and not the page: the blocks, links and labels that it scores, with each text replaced by a
 * numbered stand-in of equal weight and as many commas. That is much less to process, lets Chinese and Japanese
 * meet thresholds meant for English, and leaves the page's own markup to be cut out whole.
 */
export function locateArticle(root: Element): Set<Text> {
  const texts: Text[] = [];
  const document = new JSDOMParser().parse(`<html><body>${outline(root, texts)}</body></html>`);
  const chosen =
    new Readability(document, { charThreshold: MIN_ARTICLE_LENGTH, keepClasses: true, serializer: () => '' }).parse()
      ?.textContent ?? '';
  return new Set(chosen.match(/\d+/g)?.flatMap((index) => texts[Number(index)] ?? []));
}

function outline(node: Node, texts: Text[]): string {
  if (isText(node)) return node.text.trim() === '' ? '' : standIn(node.text, texts.push(node) - 1);
  if (node.name === 'br') return '<br/>';
  if (isMedia(node)) return '';
  const inner = node.children.map((child) => outline(child, texts)).join('');
  if (inner === '') return '';
  if (isLink(node)) return `<a>${inner}</a>`;
  if (!isBlock(node) && !node.children.some(isBlock)) return inner;
  const name = isBlock(node) ? node.name : 'div';
  const { class: classes = '', id = '' } = node.attributes;
  return `<${name} class="${escapeHtml(classes)}" id="${escapeHtml(id)}">${inner}</${name}>`;
}

function standIn(text: string, index: number): string {
  const commas = ','.repeat(text.match(COMMAS)?.length ?? 0);
  const ending = /[.。](?:\s|$)/.test(text) ? '. ' : ' ';
  return `${index}${commas}`.padEnd(lengthOf(text) - ending.length + 1, 'x') + ending;
}
