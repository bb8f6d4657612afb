import { blockWithin, type Element, isText, type Node, type Text } from '../html/tree.ts';
import { gap, isBlock, isContainer, isFormula, isMedia } from './elements.ts';
import type { Line } from './lines.ts';

/** The markup around `lines`: their texts and formulas, and with `pictures` whatever media stand among them. */
export function cutOut(lines: Line[], { pictures }: { pictures: boolean }): Element | undefined {
  const kept = new Set(lines.flatMap((line) => line.texts));
  const lastPath = lines.at(-1)?.path ?? [];
  const shared = lines[0]?.path.filter((block, depth) => lastPath[depth] === block) ?? [];
  const container = shared.findLast(isContainer);
  if (!container) return undefined;
  const around = shared.slice(0, shared.indexOf(container) + 1);
  return blockWithin(around, cutChildren(container, kept, pictures).nodes);
}

interface Cut {
  nodes: Node[];
  keptText: boolean;
  lostText: boolean;
  hasMedia: boolean;
}

const LAYOUT = new Set(['br', 'hr', 'td', 'th']);

/** It matters even when empty: it carries layout, or is a place that links point to. */
const isPlaceholder = ({ tagName, properties, children }: Element) =>
  LAYOUT.has(tagName) || (tagName === 'a' && children.length === 0 && Boolean(properties.id ?? properties.name));

function cutChildren(parent: Element, kept: Set<Text>, pictures: boolean): Cut {
  const cut: Cut = { nodes: [], keptText: false, lostText: false, hasMedia: false };
  for (const child of parent.children) {
    if (isText(child)) {
      if (kept.has(child)) cut.keptText = true;
      if (kept.has(child) || child.value.trim() === '') cut.nodes.push(child);
      else cut.lostText = true;
    } else if (isMedia(child)) {
      if (!pictures && !isFormula(child)) continue;
      cut.hasMedia = true;
      cut.nodes.push(child);
    } else {
      const inner = cutChildren(child, kept, pictures);
      // A picture whose text was all left out belongs to a teaser, unless the page calls it a figure.
      const showsMedia = inner.hasMedia && (inner.keptText || !inner.lostText || child.tagName === 'figure');
      cut.keptText ||= inner.keptText;
      cut.lostText ||= inner.lostText && !showsMedia;
      cut.hasMedia ||= showsMedia;
      if (child.tagName === 'pre' && inner.keptText) {
        cut.nodes.push(child);
      } else if (inner.keptText || showsMedia || isPlaceholder(child)) {
        cut.nodes.push({ ...child, children: inner.nodes });
      } else if (!isBlock(child) && !inner.lostText) {
        for (const spacing of inner.nodes) cut.nodes.push(spacing);
      } else if (endsInline(cut.nodes)) {
        cut.nodes.push(gap());
      }
    }
  }
  return cut;
}

function endsInline(nodes: Node[]): boolean {
  const last = nodes.findLast((node) => !isText(node) || node.value.trim() !== '');
  return last !== undefined && !isBlock(last);
}
