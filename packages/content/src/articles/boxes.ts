import { type Element, find } from '../html/tree.ts';
import { isCallout, isContainer, isControl, isPicture } from './elements.ts';
import { type Line, linkedLength, paragraphShape, totalLength } from './lines.ts';

/** With more text than these, in letters, a box is a section of the article. */
const MAX_CAPTION = 250;
const MAX_PROMPT = 300;
const MAX_TEASER = 400;
const MAX_INSET = 600;

/** A box is a container within the body that holds none of its paragraphs. Each is kept, marked or left out whole. */
export function judgeBoxes(body: Line[]): Line[] {
  const shape = paragraphShape(body);
  const paragraphs = body.filter((line) => line.shape === shape);
  const aroundParagraphs = new Set(paragraphs.flatMap((line) => line.path));
  const prose = paragraphs.map((line) => line.text).join(' ');

  const groups: { box: Element | undefined; lines: Line[] }[] = [];
  for (const line of body) {
    const box = line.path.find((block) => !aroundParagraphs.has(block));
    const last = groups.at(-1);
    if (last && last.box === box) last.lines.push(line);
    else groups.push({ box, lines: [line] });
  }
  return groups.flatMap(({ box, lines }) => {
    const isPullQuote = box?.tagName === 'aside' && lines.every((line) => prose.includes(line.text));
    if (isPullQuote) return [];
    return box && isContainer(box) ? judge(box, lines) : lines;
  });
}

function judge(box: Element, lines: Line[]): Line[] {
  const length = totalLength(lines);
  const count = (kind: Line['kind']) => lines.filter((line) => line.kind === kind).length;
  const holds = (test: (element: Element) => boolean) => find(box, test) !== undefined;
  const isAside = box.tagName === 'aside';

  if (count('set-off') > 0 || count('caption') === lines.length) return lines;
  if (linkedLength(lines) > length / 2) return [];
  const isSubsection = box.tagName === 'section' && lines[0]?.kind === 'heading' && count('link') === 0;
  if (isSubsection || isCallout(box) || holds(isCallout)) return lines;

  const hasPicture = holds(isPicture);
  const isTeaser = (hasPicture || isAside) && length < MAX_TEASER * count('link');
  const isPrompt = !hasPicture && length < MAX_PROMPT && holds(isControl);
  if (isTeaser || isPrompt) return [];
  if (hasPicture && length < MAX_CAPTION && count('heading') === 0) {
    return lines.map((line) => ({ ...line, kind: 'caption' }));
  }
  if (length >= MAX_INSET || (isAside && linkedLength(lines) === 0)) return lines;
  return lines.map((line) => (line.kind === 'plain' ? { ...line, kind: 'inset' } : line));
}
