import {
  endsSentence,
  isSentence,
  type Line,
  linkedLength,
  paragraphShape,
  SENTENCE_LENGTH,
  totalLength,
  totalWeight,
  WHEN,
} from './lines.ts';

/** What would take more than this share of the text is not trimmed: it is what the page is about. */
const MAX_TRIMMED_SHARE = 0.3;
/** More dated lines than this at the top are a timeline, and part of the article. */
const MAX_DATELINES = 4;
/** As in "Photo: A. Keeper" or "Read on:". */
const LABELLED_VALUE = /^[^.:：]{2,25}[:：](?:.*[^.!?。])?$/;
const ITEMS = new Set(['li', 'dd', 'tr']);

/** Drops the headline with what is above it, and the bylines and labels before the first line of text. */
export function trimStart(lines: Line[], headline: Line | undefined): Line[] {
  const afterHeadline = lines.findIndex((line) => line.texts === headline?.texts) + 1;
  const rest = isMinor(lines.slice(0, Math.max(afterHeadline - 1, 0)), lines) ? lines.slice(afterHeadline) : lines;
  const start = rest.findIndex((line, index) => canOpen(line) && !(index < MAX_DATELINES && isDateline(line)));
  return rest.slice(Math.max(start, 0));
}

/** Drops the credits, prompts and further reading after the last line of text. */
export function trimEnd(lines: Line[]): Line[] {
  const shape = paragraphShape(lines);
  let end = withoutClosingLinks(lines).findLastIndex((line) => canClose(line, shape)) + 1;
  // A last sentence may introduce a link, as in "The report is here:".
  if (lines[end]?.kind === 'link' && /[:：]$/.test(lines[end - 1]?.text ?? '')) end++;
  // Closing pictures stay, with a heading that introduces them.
  if (lines[end]?.kind === 'heading' && lines[end + 1]?.kind === 'caption') end++;
  while (lines[end]?.kind === 'caption') end++;
  return end > 0 && isMinor(lines.slice(end), lines) ? lines.slice(0, end) : lines;
}

const isMinor = (part: Line[], whole: Line[]) => totalWeight(part) <= totalWeight(whole) * MAX_TRIMMED_SHARE;
const isItem = (line: Line) => line.path.slice(-2).some(({ tagName }) => ITEMS.has(tagName));

function canOpen(line: Line): boolean {
  return line.kind === 'inset' ? isSentence(line) : line.kind !== 'link';
}

function isDateline(line: Line): boolean {
  const isShortText = (line.kind === 'plain' || line.kind === 'inset') && line.length < 2 * SENTENCE_LENGTH;
  return isShortText && WHEN.test(line.text) && !endsSentence(line);
}

function canClose(line: Line, paragraph: string | undefined): boolean {
  if (line.kind !== 'plain') return line.kind === 'set-off';
  if (line.text.includes('©')) return false;
  if (isItem(line)) return true;
  const isEditorsPointer = line.isSmallPrint && line.linkShare > 0;
  const isCredit = line.length < SENTENCE_LENGTH && LABELLED_VALUE.test(line.text);
  return !isEditorsPointer && !isCredit && (isSentence(line) || line.shape === paragraph);
}

/** A list at the very end, with a link in every item, is further reading. */
function withoutClosingLinks(lines: Line[]): Line[] {
  const start = lines.findLastIndex((line) => line.kind === 'set-off' || !isItem(line)) + 1;
  const items = lines.slice(start);
  const pointsAway = items.every((line) => line.linkShare > 0) && linkedLength(items) > totalLength(items) / 3;
  return pointsAway ? lines.slice(0, start) : lines;
}
