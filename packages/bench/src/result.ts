import { median } from './rig/timing.ts';

export interface Result {
  /** More is better. Null where there is nothing to compare with. */
  ratio: number | null;
  /** The least ratio that meets the goal. */
  target?: number;
  /** What was done, with its sizes. */
  work: string;
  /** How long the benchmark ran. Those that are measured together each give the whole time. */
  tookSeconds?: number;
  [figure: string]: unknown;
}

export type Results = Record<string, Result>;

/** Freshet's rate against a peer's, each the median of its samples. */
export function compare(unit: string, freshet: number[], peerName: string, peer: number[]) {
  const medians = { freshet: median(freshet), peer: median(peer) };
  return { ratio: medians.freshet / medians.peer, unit, ...medians, peerName, samples: { freshet, peer } };
}

const toFourDigits = (_: string, value: unknown) =>
  typeof value === 'number' && !Number.isInteger(value) ? Number(value.toPrecision(4)) : value;

export const asJson = (results: Results): string => JSON.stringify(results, toFourDigits, 2);

function figureLines(figures: object, indent: string): string[] {
  return Object.entries(figures).flatMap(([name, value]) => {
    if (value === undefined) return [];
    if (value?.constructor === Object) return [`${indent}${name}`, ...figureLines(value, `${indent}  `)];
    const shown = [value].flat().map((part) => toFourDigits(name, part));
    return `${indent}${name}: ${shown.join(', ')}`;
  });
}

export function asText(name: string, { ratio, target, work, ...figures }: Result): string {
  const verdict =
    ratio !== null && target ? ` (target ${target.toPrecision(2)}: ${ratio >= target ? 'met' : 'missed'})` : '';
  const heading = ratio === null ? name : `${name}: ${ratio.toFixed(2)} ×${verdict}`;
  return [heading, `  ${work}`, ...figureLines(figures, '  '), ''].join('\n');
}
