import { groupByEach, sumOf } from '@freshet/base/collections';
import type { Element } from '../html/tree.ts';
import { isContainer } from './elements.ts';
import { heaviest, type Line, linkedLength, paragraphShape, totalWeight, weightOf } from './lines.ts';

export interface Clues {
  headline: Line | undefined;
  /** Elements that are probably not the article, but hold too much text to be sure. */
  suspects: Set<Element>;
}

/** What is left of a line's weight in a suspect, above the headline, and for each container further out. */
const IN_SUSPECT = 0.4;
const ABOVE_HEADLINE = 0.2;
const FURTHER_OUT = 0.6;
/** A line counts half when this much text stands between it and the headline. */
const HALVING_DISTANCE = 1000;

/** A wider container is taken if it adds this share to the body. */
const MIN_GAIN = 0.25;
/** Toward that share, a line shaped like the body's paragraphs counts this many times. */
const LIKE_A_PARAGRAPH = 5;
/** Less text than this beside the headline may be only a summary, with the body further out. */
export const MIN_BODY_WEIGHT = 500;

/** The lines of the container that holds the article's body. */
export function locateBody(lines: Line[], clues: Clues): Line[] {
  const core = findCore(lines, clues);
  const path = core && lines.find((line) => line.path.includes(core))?.path;
  if (!core || !path) return [];
  const pathToCore = path.slice(0, path.indexOf(core) + 1);
  const isForeign = (block: Element) => clues.suspects.has(block) && !pathToCore.includes(block);
  const trusted = lines.filter((line) => !line.path.some(isForeign));
  return widen(pathToCore, trusted, clues.headline);
}

/** The container with the most text close inside it, and soon after the headline. */
function findCore(lines: Line[], { headline, suspects }: Clues): Element | undefined {
  const linesIn = groupByEach(lines, (line) => line.path);
  const scores = new Map<Element, number>();
  const start = headline ? lines.indexOf(headline) : 0;
  const trustedWeight = (line: Line) =>
    weightOf(line) * (line.path.some((block) => suspects.has(block)) ? IN_SUSPECT : 1);
  /** How much text stands between the headline and the line: negative above the headline. */
  let position = -sumOf(lines.slice(0, start), trustedWeight);
  for (const [index, line] of lines.entries()) {
    const weight = trustedWeight(line);
    let score = (weight * (index < start ? ABOVE_HEADLINE : 1)) / (1 + Math.abs(position) / HALVING_DISTANCE);
    position += weight;

    let innerCount = 0;
    for (const container of line.path.filter(isContainer).reverse()) {
      // A wrapper, around one line or around one other container, is not a step further out.
      const count = linesIn.get(container)?.length ?? 0;
      if (innerCount > 1 && count > innerCount) score *= FURTHER_OUT;
      innerCount = count;
      scores.set(container, (scores.get(container) ?? 0) + score);
    }
  }
  return heaviest(scores);
}

/**
 * A body may be split over several containers, so this looks for the rest outward from the core. Beyond the container
 * of the headline, only more paragraphs of the same shape are a reason to go on.
 */
function widen(pathToCore: Element[], lines: Line[], headline: Line | undefined): Line[] {
  const isWithin = (line: Line, depth: number) => line.path[depth] === pathToCore[depth];
  const coreDepth = pathToCore.length - 1;
  let body = lines.filter((line) => isWithin(line, coreDepth));
  const shape = paragraphShape(body);
  const paragraphsIn = (some: Line[]) => totalWeight(some.filter((line) => line.shape === shape));
  const worthOf = (some: Line[]) =>
    totalWeight(some) - linkedLength(some) + paragraphsIn(some) * (LIKE_A_PARAGRAPH - 1);

  for (let depth = coreDepth; depth > 0; depth--) {
    const weight = totalWeight(body);
    const looksWhole = headline && isWithin(headline, depth) && weight > MIN_BODY_WEIGHT;
    const measure = looksWhole ? paragraphsIn : worthOf;
    const wider = lines.filter((line) => isWithin(line, depth - 1));
    if (measure(wider) - measure(body) > weight * MIN_GAIN) body = wider;
  }
  return body;
}
