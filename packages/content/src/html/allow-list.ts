import { type Schema, sanitize } from 'hast-util-sanitize';
import { escapeHtml, escapeText } from './characters.ts';
import { KEPT, MATH_LAYOUTS, MATH_TOKENS, VOID } from './elements.ts';
import type { Element, Node } from './tree.ts';

type AllowedAttributes = NonNullable<Schema['attributes']>[string];

const COUNT = /^\d{1,4}$/;
const INTEGER = /^-?\d{1,9}$/;
/** Lengths are small and not negative, so that a formula cannot be drawn over the page around it. */
const MATH_LENGTH = /^(?:0|\d?(?:\.\d{1,6})?(?:em|ex|px|pt))$/;
const SPANS: AllowedAttributes = [
  ['colspan', COUNT],
  ['rowspan', COUNT],
];
const MATH = [...MATH_TOKENS, ...MATH_LAYOUTS];
const MATH_ATTRIBUTES: AllowedAttributes = [
  ...'mathvariant displaystyle stretchy fence separator accent accentunder largeop movablelimits form notation columnalign'
    .split(' ')
    .map((name): [string, RegExp] => [name, /^[a-z -]{1,40}$/]),
  ...'linethickness width lspace rspace'.split(' ').map((name): [string, RegExp] => [name, MATH_LENGTH]),
  ['columnspan', COUNT],
  ['rowspan', COUNT],
];

/** No element here is one whose content a browser reads as raw text, so its parse cannot turn text into markup. */
const SCHEMA: Schema = {
  tagNames: [...KEPT, 'math', ...MATH],
  attributes: {
    '*': [
      ['id', /^freshet-[\w-]+$/],
      ['dir', 'ltr', 'rtl', 'auto'],
    ],
    a: [['href', /^(?:https?:\/\/|mailto:|#freshet-)/], 'rel', 'title'],
    img: [['src', /^https?:\/\//], 'alt', 'title', ['width', COUNT], ['height', COUNT]],
    code: [['class', /^language-[\w+#.-]+$/]],
    td: SPANS,
    th: SPANS,
    ol: [['start', INTEGER], 'reversed', ['type', /^[1ai]$/i]],
    li: [['value', INTEGER]],
    abbr: ['title'],
    math: [['display', 'block'], 'alttext'],
    ...Object.fromEntries(MATH.map((name) => [name, MATH_ATTRIBUTES])),
  },
  ancestors: Object.fromEntries(MATH.map((name) => [name, ['math']])),
  clobber: [],
  protocols: {},
  required: {},
};

/** The content of `root` as HTML, with only the allowed elements and attributes. Safety rests on this step alone. */
export function toSafeHtml(root: Element): string {
  // The library gives back the kinds of node and of value that it was given.
  return write((sanitize(root, SCHEMA) as Element).children);
}

function write(nodes: Node[]): string {
  let html = '';
  for (const node of nodes) {
    if (node.type === 'text') {
      html += escapeText(node.value);
      continue;
    }
    html += `<${node.tagName}`;
    for (const name in node.properties) html += ` ${name}="${escapeHtml(node.properties[name] ?? '')}"`;
    html += VOID.has(node.tagName) ? ' />' : `>${write(node.children)}</${node.tagName}>`;
  }
  return html;
}
