import { DROPPED, MATH_LAYOUTS, MATH_TOKENS } from './elements.ts';
import { spacedText } from './text.ts';
import { type Element, element, find, isBlank, localName, type Node, rawText, text } from './tree.ts';

/** The wrappers in which KaTeX, MathJax and MediaWiki put a formula twice: as MathML, and drawn. */
const RENDERER_CLASS = /(?:^|\s)(?:katex|katex-display|MathJax(?:_CHTML|_SVG)?|mwe-math-element)(?:$|\s)/;

/** XHTML may give MathML a prefix, as in `mml:mi`. */
const isMath = (candidate: Element) => candidate.tagName === 'math' || candidate.tagName.endsWith(':math');

/** The formula that an element stands for, as plain MathML with any TeX source in `alttext`. */
export function formulaOf(source: Element): Element | undefined {
  const classes = source.properties.class;
  const math = isMath(source) ? source : classes && RENDERER_CLASS.test(classes) && find(source, isMath);
  if (!math) return undefined;
  const annotation = find(
    math,
    (inner) => localName(inner) === 'annotation' && /tex/i.test(inner.properties.encoding ?? ''),
  );
  const tex = annotation ? rawText(annotation) : (math.properties.alttext ?? '');
  const isBlock = math.properties.display === 'block' || /katex-display/.test(classes ?? '');
  return formula(tex, isBlock, layoutChildren(math));
}

/** MathJax 2 keeps a formula's source in a script. */
export function formulaInScript(script: Element): Element | undefined {
  if (!isTexScript(script)) return undefined;
  const tex = rawText(script)
    .replaceAll('&lt;', '<')
    .replace(/(?:% ?)?(?:<!\[CDATA\[|\]\]>)/g, '')
    .trim();
  return formula(tex, /display/.test(script.properties.type ?? ''), [element('mtext', {}, [text(tex)])]);
}

/**
 * Whether an element only repeats the formula beside it: as a drawing, which its renderer hides from screen readers,
 * or as the source that MathJax 2 leaves after its MathML.
 */
export function repeatsFormula(candidate: Element, siblings: Node[], index: number): boolean {
  const isSource = isTexScript(candidate);
  const isDrawing = candidate.properties['aria-hidden'] === 'true' || isDrawnByMathJax(candidate);
  if (!isSource && !isDrawing) return false;
  const [before, after] = [-1, 1].map((step) => {
    const next = siblings[index + step];
    return next && isBlank(next) ? siblings[index + 2 * step] : next;
  });
  if (isSource) {
    return before?.type === 'element' && (isMath(before) || (isDrawnByMathJax(before) && !!find(before, isMath)));
  }
  if (isMath(candidate) || find(candidate, isMath)) return false;
  return isOnlyMath(before) || isOnlyMath(after) || (after?.type === 'element' && isTexScript(after));
}

const isDrawnByMathJax = ({ properties }: Element) => properties.class?.includes('MathJax') === true;
export const isTexScript = ({ tagName, properties }: Element) =>
  tagName === 'script' && /^math\/tex/.test(properties.type ?? '');

function isOnlyMath(node: Node | undefined): boolean {
  if (node?.type !== 'element') return false;
  const [only, other] = node.children.filter((child) => !isBlank(child));
  return isMath(node) || (!other && isOnlyMath(only));
}

function formula(tex: string, isBlock: boolean, children: Node[]): Element {
  const alttext = tex.trim();
  return element('math', { ...(isBlock && { display: 'block' }), ...(alttext && { alttext }) }, children);
}

const isDropped = (candidate: Element) => DROPPED.has(localName(candidate));

function layoutChildren(parent: Element): Element[] {
  return parent.children.flatMap((node) => {
    if (node.type === 'text') return isBlank(node) ? [] : element('mtext', {}, [node]);
    if (isDropped(node)) return [];
    const name = localName(node);
    const { id: _, ...attributes } = node.properties;
    if (MATH_TOKENS.has(name)) return element(name, attributes, [text(spacedText(node, isDropped))]);
    if (MATH_LAYOUTS.has(name)) return element(name, attributes, layoutChildren(node));
    if (name === 'mfenced') return fenced(node);
    if (name === 'mlabeledtr') return element('mtr', {}, layoutChildren(node));
    const children = layoutChildren(node);
    // Its parent counts its children, so it must stay one child.
    return children.length === 1 ? children : element('mrow', {}, children);
  });
}

/** Browsers no longer draw the brackets of `mfenced`. */
function fenced(source: Element): Element {
  const { open = '(', close = ')', separators = ',' } = source.properties;
  const operator = (sign: string) => element('mo', {}, [text(sign)]);
  const signs = [...separators.replace(/\s/g, '')];
  const terms = layoutChildren(source).flatMap((term, index) => {
    const sign = signs[index - 1] ?? signs.at(-1);
    return index > 0 && sign ? [operator(sign), term] : [term];
  });
  return element('mrow', {}, [operator(open), ...terms, operator(close)]);
}
