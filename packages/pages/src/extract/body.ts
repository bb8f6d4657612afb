import type { Line } from './lines.ts';
import { SENTENCE_LENGTH } from './measure.ts';
import { type Element, isContainer, type Text } from './tree.ts';

/** The core of an article is the innermost container with this share of its text. */
const CORE_SHARE = 0.85;
/** Toward that share, a line that is no sentence counts for less: chrome is mostly such lines. */
const FRAGMENT_WEIGHT = 0.4;
/** More dated lines than this at the top are a timeline, and part of the article. */
const MAX_DATELINES = 4;
const AD_LABEL =
  /^[^\p{L}]*(?:ads?|advert(?:isement|ising)?s?|sponsored(?: links?| content)?|anzeige|werbung|publicit[éeà]|pubblicità|publicidade?|реклама|[広广廣]告|スポンサーリンク|(?:story|article) continues(?: below)?.{0,20})[^\p{L}]*$/iu;
const SENTENCE_END = /[.!?。！？…:：]["'”’»」）)]{0,3}$/;
const TIME_OR_YEAR = /\d:\d\d|\b20\d\d\b/;

const isProse = (line: Line) => line.kind === 'plain' && line.length >= SENTENCE_LENGTH && line.linkShare < 0.5;
const standsAlone = (line: Line) => line.kind === 'set-off' || (isProse(line) && SENTENCE_END.test(line.text));

/** Settles, line by line, what belongs to the article that Readability located. */
export function chooseBody(lines: Line[], located: Set<Text>, title: string): Line[] {
  const found = new Set(lines.filter((line) => line.texts.some((text) => located.has(text))));
  for (const line of linesLikeTheBody(lines, [...found])) found.add(line);
  const core = coreOf([...found]);
  const inCore = (line: Line) => core !== undefined && line.path.includes(core);

  // Readability discards many headings, captions, quotations and code blocks for their wrapper's class name.
  const first = lines.findIndex((line) => found.has(line));
  const last = lines.findLastIndex((line) => found.has(line));
  const isWronglyLeftOut = (line: Line, index: number) =>
    line.kind === 'caption' || (index > first && index < last && (line.kind === 'heading' || line.kind === 'set-off'));

  const body = lines
    .filter((line, index) => found.has(line) || (isWronglyLeftOut(line, index) && inCore(line)))
    .filter((line) => !repeatsTitle(line, title) && !(line.kind !== 'set-off' && AD_LABEL.test(line.text)));

  // Around the core, only whole sentences, quotations and code can be the article's; the rest is bylines, labels and prompts.
  const start = body.findIndex((line, index) =>
    inCore(line) ? index >= MAX_DATELINES || !isDateline(line) : standsAlone(line),
  );
  const tail = withoutClosingLinks(body.slice(start));
  const end = tail.findLastIndex((line) => (inCore(line) ? !leadsElsewhere(line) : standsAlone(line)));
  return start < 0 ? [] : tail.slice(0, end + 1);
}

/** Readability picks one container, so it loses part of a body that is split into several alike. */
function linesLikeTheBody(lines: Line[], found: Line[]): Line[] {
  const prose = found.filter(isProse);
  const typical = prose[Math.floor(prose.length / 2)];
  const scope = typical?.path.findLast(({ name }) => name === 'article') ?? typical?.path.at(-4);
  if (!typical || !scope) return [];
  const shape = shapeOf(typical);
  return lines.filter((line) => line.path.includes(scope) && shapeOf(line) === shape);
}

function shapeOf({ path }: Line): string {
  return `${path.length} ${path.slice(-3).map(({ name, attributes }) => `${name}.${attributes.class ?? ''}`)}`;
}

function coreOf(lines: Line[]): Element | undefined {
  const weights = new Map<Element, number>();
  let total = 0;
  for (const line of lines) {
    if (line.kind === 'caption') continue;
    const weight =
      line.length * (1 - line.linkShare) * (isProse(line) || SENTENCE_END.test(line.text) ? 1 : FRAGMENT_WEIGHT);
    total += weight;
    for (const block of line.path) weights.set(block, (weights.get(block) ?? 0) + weight);
  }
  return [...weights].findLast(([block, weight]) => isContainer(block) && weight >= total * CORE_SHARE)?.[0];
}

function repeatsTitle(line: Line, title: string): boolean {
  return line.text === title || (line.path.at(-1)?.name === 'h1' && title.includes(line.text));
}

function isDateline(line: Line): boolean {
  const isShort = line.length < 2 * SENTENCE_LENGTH;
  return line.kind === 'plain' && isShort && TIME_OR_YEAR.test(line.text) && !SENTENCE_END.test(line.text);
}

function leadsElsewhere(line: Line): boolean {
  return line.kind === 'heading' || line.kind === 'link';
}

/** A list at the very end, with a link in every item, is further reading. */
function withoutClosingLinks(lines: Line[]): Line[] {
  const start = lines.findLastIndex((line) => !line.path.slice(-2).some(({ name }) => name === 'li')) + 1;
  const items = lines.slice(start);
  const linkShare = items.reduce((sum, line) => sum + line.linkShare, 0) / items.length;
  return start > 0 && linkShare > 1 / 3 && items.every((line) => line.linkShare > 0) ? lines.slice(0, start) : lines;
}
