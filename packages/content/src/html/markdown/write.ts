import type { Image, Link, Parents, PhrasingContent, Root, Text } from 'mdast';
import { gfmToMarkdown } from 'mdast-util-gfm';
import { mathToMarkdown } from 'mdast-util-math';
import { defaultHandlers, type Options, toMarkdown } from 'mdast-util-to-markdown';
import type { InlineTag } from './to-mdast.ts';

/** How the library writes Freshet's Markdown. */
export const STYLE: Options = {
  bullet: '-',
  rule: '-',
  handlers: {
    mdxJsxTextElement: (node: InlineTag, _, state, info) =>
      `<${node.name}>${state.containerPhrasing(node, { ...info, before: '>', after: '<' })}</${node.name}>`,
  },
  // Padding every cell to its column's width would multiply the size of a table with one long cell.
  extensions: [gfmToMarkdown({ tablePipeAlign: false }), mathToMarkdown()],
};

/** All that the library might escape within a line, and more. */
const MAYBE_MARKUP = /[\\`*_[\]<&~|$#@\t\r\n]|www\.|:\/|!$/i;
/** Most other characters could start a list, a heading or a quotation. */
const ODD_LINE_START = /(?:^|\n)[^\p{L}"“‘([`*!]/u;
const PLAIN_URL = /^http[\w:/.?=&%#~+,;@!*'-]+$/;

/**
 * The library tries some ninety patterns on each text and each URL, which is most of a conversion's time. So ordinary
 * prose is written here, just as the library would, and all else is left to it.
 */
export function writeMarkdown(tree: Root): string {
  writePlainBlocks(tree);
  return toMarkdown(tree, WITH_SHORT_CUTS).trimEnd();
}

const WITH_SHORT_CUTS: Options = {
  ...STYLE,
  handlers: {
    ...STYLE.handlers,
    text(node: Text, parent, state, info) {
      const { value } = node;
      const isOddStart = info.before.includes('\n') ? ODD_LINE_START.test(value) : value.startsWith('(');
      const isPlain = !isOddStart && !MAYBE_MARKUP.test(value) && !(value.endsWith(' ') && info.after.startsWith('\n'));
      return isPlain ? value : defaultHandlers.text(node, parent, state, info);
    },
  },
};

/** The library writes the value of an `html` node as it is. */
function writePlainBlocks(parent: Parents): void {
  for (const node of parent.children) {
    if (node.type === 'paragraph' || node.type === 'heading' || node.type === 'tableCell') {
      const value = plainLine(node.children);
      if (value && !ODD_LINE_START.test(value)) node.children = [{ type: 'html', value }];
    } else if ('children' in node) writePlainBlocks(node);
  }
}

/** Tidied inline nodes as Markdown; undefined if any of them might need an escape. */
function plainLine(nodes: PhrasingContent[]): string | undefined {
  let line = '';
  for (const [index, node] of nodes.entries()) {
    const written = plainNode(node, nodes[index + 1]);
    if (written === undefined) return undefined;
    line += written;
  }
  return line;
}

function plainNode(node: PhrasingContent, next: PhrasingContent | undefined): string | undefined {
  switch (node.type) {
    case 'text':
      return MAYBE_MARKUP.test(node.value) ? undefined : node.value;
    case 'break':
      return '\\\n';
    case 'inlineCode':
      return /[`|]/.test(node.value) ? undefined : `\`${node.value}\``;
    case 'link':
      return plainLink('', plainLine(node.children), node);
    case 'image':
      return plainLink('!', MAYBE_MARKUP.test(node.alt ?? '') ? undefined : (node.alt ?? ''), node);
    case 'emphasis':
    case 'strong': {
      const words = plainLine(node.children) ?? '';
      // A marker that touches punctuation or another marker may not be read as one.
      const nextText = next ? next.type === 'text' && next.value : ' ';
      const endsClearly = nextText && (nextText.startsWith(' ') || /[\p{L}\p{N}]/u.test(words.slice(-1)));
      if (!endsClearly || !/^[\p{L}\p{N}][^*]*$/u.test(words)) return undefined;
      return node.type === 'strong' ? `**${words}**` : `*${words}*`;
    }
    default:
      return undefined;
  }
}

function plainLink(sign: string, label: string | undefined, { url, title }: Link | Image): string | undefined {
  if (label === undefined || label.includes(']:') || title || !PLAIN_URL.test(url)) return undefined;
  return `${sign}[${label}](${url.replace(/&(?=[#a-z])/gi, '\\&')})`;
}
