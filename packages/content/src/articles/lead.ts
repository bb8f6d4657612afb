import type { Line } from './lines.ts';
import type { Clues } from './locate.ts';
import { SENTENCE_LENGTH } from './measure.ts';
import { endsSentence } from './weight.ts';

const MAX_LEAD_LINES = 2;
const MAX_LINK_SHARE = 0.3;
/** Descriptions are often cut short, so only this many of their first characters are looked for. */
const OPENING_LENGTH = 50;

/**
 * The lead, which templates often put with the headline and not with the body: the first sentences between the two,
 * and the line that the page's description quotes.
 */
export function findLead(lines: Line[], body: Line[], { headline, suspects }: Clues, description: string): Line[] {
  const [first] = body;
  if (!first) return [];
  const above = lines.slice(
    0,
    lines.findIndex((line) => line.texts === first.texts),
  );
  const isSuspect = (line: Line) => line.path.some((block) => suspects.has(block) && !first.path.includes(block));
  const between = headline && above.includes(headline) ? above.slice(above.indexOf(headline) + 1) : [];
  const lead = new Set(between.filter((line) => readsAsLead(line) && !isSuspect(line)).slice(0, MAX_LEAD_LINES));

  const opening = description.slice(0, OPENING_LENGTH);
  const quoted = above.findLast((line) => line.length >= SENTENCE_LENGTH && line.text.includes(opening));
  if (opening.length === OPENING_LENGTH && quoted && quoted !== headline && quoted.kind !== 'link') lead.add(quoted);

  // Pages hold one copy for each size of screen, or repeat a sentence of the body.
  const inOrder = above.filter((line) => lead.has(line));
  const repeats = (line: Line, others: Line[]) => others.some(({ text }) => text.includes(line.text));
  return inOrder.filter((line, index) => !repeats(line, body) && !repeats(line, inOrder.slice(0, index)));
}

function readsAsLead(line: Line): boolean {
  if (line.length < SENTENCE_LENGTH || line.linkShare >= MAX_LINK_SHARE) return false;
  // Many leads are written without a full stop, but so are bylines, which are shorter.
  const isWhole = endsSentence(line) || line.length > 1.5 * SENTENCE_LENGTH;
  return line.kind === 'heading' || (line.kind === 'plain' && isWhole);
}
