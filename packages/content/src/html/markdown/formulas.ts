import { TEX_IN_TEXT } from '@freshet/base/text';
import { MathMLToLaTeX } from 'mathml-to-latex';
import type { Text } from 'mdast';
import type { Math as BlockMath, InlineMath } from 'mdast-util-math';
import { toSafeHtml } from '../allow-list.ts';
import { formulaText } from '../notation.ts';
import { type Element, element } from '../tree.ts';

export function texOf(math: Element): string {
  try {
    return math.properties.alttext || MathMLToLaTeX.convert(toSafeHtml(element('div', {}, [math])));
  } catch (error) {
    // Such as a fraction with no denominator.
    if (error instanceof Error && error.name === 'InvalidNumberOfChildrenError') return formulaText(math);
    throw error;
  }
}

/**
 * Markdown does not escape TeX, and a renderer that knows no formulas reads it as Markdown. These changes mean nothing
 * to TeX, and leave no way to start a tag, a link or code.
 */
function inert(tex: string): string {
  return tex
    .replace(/(?<!\\)%.*\n/g, '')
    .replace(/\s+/g, ' ')
    .replace(/ ?< ?/g, ' < ')
    .replace(/\](?=[([:])/g, '] ')
    .replaceAll('`', "'")
    .replace(/\\?\|/g, (bar) => (bar === '|' ? '\\vert ' : '\\Vert '))
    .trim()
    .replace(/\\$/, '\\ {}');
}

export const inlineFormula = (tex: string): InlineMath => ({ type: 'inlineMath', value: inert(tex) });

/** The braces keep a formula from starting a block of code. */
export const blockFormula = (tex: string): BlockMath => ({ type: 'math', value: inert(tex).replace(/^~/, '{}~') });

/** Text, with the TeX in it set apart so that it is not escaped. A displayed formula is a block if it stands alone. */
export function withFormulas(words: string, isWholeParagraph: boolean): (Text | InlineMath | BlockMath)[] {
  if (!/[$\\]/.test(words)) return [{ type: 'text', value: words }];
  const nodes: (Text | InlineMath)[] = [];
  let end = 0;
  for (const { 0: whole, 1: dollars, 2: brackets, 3: parentheses, 4: dollar, index } of words.matchAll(TEX_IN_TEXT)) {
    const tex = dollars ?? brackets ?? parentheses ?? dollar ?? '';
    if (tex.trim() === '') continue;
    if (isWholeParagraph && (dollars || brackets) && whole === words.trim()) return [blockFormula(tex)];
    nodes.push({ type: 'text', value: words.slice(end, index) }, inlineFormula(tex));
    end = index + whole.length;
  }
  return [...nodes, { type: 'text', value: words.slice(end) }];
}
