// How plain text writes what a page raises, lowers or draws.

import { squeezed } from './characters.ts';
import { MATH_TOKENS } from './elements.ts';
import { childElements, type Element, rawText } from './tree.ts';

export const TASK_BOXES = { open: '☐', done: '☑' };

/** An attribute of a link that stands for an embed. Its label is not the author's text. */
export const EMBED_LABEL = 'data-embed';

/** Raised by typographic custom, and as clear on the line: "1st", "1er", "Mme", "™", "[2]", the cents of a price. */
const CLEAR_ON_THE_LINE = /^(?:st|nd|rd|th|er|re|ère|[eè]me|nde?|me|lle|TM|[^\p{L}\p{N}+−-]+|[ºª]|\[.*\]|\.\d\d)$/su;
const SUBSCRIPT_DIGITS = '₀₁₂₃₄₅₆₇₈₉';

/** A term in brackets, unless it is one number or one word. */
function grouped(term: string): string {
  return /^(?:[+−-]?(?:\d+(?:\.\d+)?|\p{L}+)|.|\([^()]*\))$/u.test(term) ? term : `(${term})`;
}

export function superscript(term: string): string {
  return term === '' || CLEAR_ON_THE_LINE.test(term) ? term : `^${grouped(term)}`;
}

/** Digits are lowered as characters, so that "CO₂" reads well and a search for "CO2" finds it. */
export function subscript(term: string): string {
  return /^\d*$/.test(term)
    ? term.replace(/\d/g, (digit) => SUBSCRIPT_DIGITS.charAt(Number(digit)))
    : `_${grouped(term)}`;
}

export function footnoteMark(label: string): string {
  return label === '' || /^[[(]/.test(label) ? label : `[${label}]`;
}

const RELATION = /^[=<>≤≥≠≈≡∼→⇒⇔∈⊂⊆]$/;
/** Function application, and the times, comma and plus that are not drawn. */
const INVISIBLE_OPERATOR = /[\u2061-\u2064]/g;

/** A MathML formula on one line, as one would type it: `x = (−b±√(b^2−4ac))/(2a)`. */
export const formulaText = (math: Element): string => squeezed(linear(math));

function linear(node: Element): string {
  if (MATH_TOKENS.has(node.tagName)) {
    const token = rawText(node).replace(INVISIBLE_OPERATOR, ' ');
    if (node.tagName === 'mtext') return token;
    return RELATION.test(token.trim()) ? ` ${token} ` : token.trim() || token;
  }
  const children = childElements(node);
  const parts = children.map(linear);
  const [first = '', second = '', third = ''] = parts.slice(0, 3).map((part) => part.trim());
  switch (node.tagName) {
    case 'mfrac':
      return /^0[a-z]*$/.test(node.properties.linethickness ?? '')
        ? `${first}; ${second}`
        : `${factor(first)}/${factor(second)}`;
    case 'msqrt':
      return `√${factor(parts.join(''))}`;
    case 'mroot':
      return `${grouped(first)}^(1/${factor(second)})`;
    case 'msup':
    case 'mover':
      return grouped(first) + raised(second);
    case 'msub':
    case 'munder':
      return grouped(first) + subscript(second);
    case 'msubsup':
    case 'munderover':
      return grouped(first) + subscript(second) + raised(third);
    case 'mmultiscripts':
      return parts.filter(Boolean).join(' ');
    case 'mtable':
      return parts.join('; ');
    case 'mtr':
      return parts.join(', ');
    case 'mspace':
      return ' ';
    case 'mphantom':
      return '';
    default:
      return inRow(children, parts);
  }
}

const raised = (term: string) => (/^[′″‴^]*$/.test(term) ? term : `^${grouped(term)}`);

/** Several letters are a product, so they need brackets on either side of a division. */
const factor = (term: string) => (/^\p{L}{2,}$/u.test(term) ? `(${term})` : grouped(term));

/** A space keeps terms from running together: 2⅓ is not "21/3", nor is x²y "x^2y". */
function inRow(children: Element[], parts: string[]): string {
  const isCompound = (child?: Element) =>
    /^m(?:frac|sqrt|root|su[bp]|subsup|under|over|underover)$/.test(child?.tagName ?? '');
  const isOperator = (child?: Element) => child === undefined || child.tagName === 'mo';
  return parts
    .map((part, index) => {
      const [before, child] = [children[index - 1], children[index]];
      const isApart = isCompound(before) || /^\d/.test(part) || child?.tagName === 'mfrac';
      return isApart && !isOperator(before) && !isOperator(child) ? ` ${part}` : part;
    })
    .join('');
}
