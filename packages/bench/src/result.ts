import { SECOND } from '@freshet/base/clock';
import { progress, type Rig, withRig } from './rig/rig.ts';
import { median } from './rig/timing.ts';

export interface Result {
  /** More is better. Null where there is nothing to compare with. */
  ratio: number | null;
  /** The least ratio that meets the goal. */
  target?: number;
  /** What was done, with its sizes. */
  work: string;
  [figure: string]: unknown;
}

export type Results = Record<string, Result>;

/** Benchmarks that share a costly set-up, and so run together. */
export interface Group {
  names: string[];
  run(rig: Rig): Promise<Results>;
}

export const eachAlone = (benchmarks: Record<string, (rig: Rig) => Promise<Result>>): Group[] =>
  Object.entries(benchmarks).map(([name, run]) => ({
    names: [name],
    run: async (rig) => ({ [name]: await run(rig) }),
  }));

/** Freshet's rate against a peer's, each the median of its samples. A peer that was not run has none. */
export function compare(unit: string, freshet: number[], peerName: string, peer: number[]) {
  if (peer.length === 0) return { ratio: null, unit, freshet: median(freshet), note: `${peerName} was not run.` };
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

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** Runs and times those of a group that were asked for. A failure is their result, so that others go on. */
export async function attempt(rig: Rig, { names, run }: Group): Promise<Results> {
  const wanted = names.filter((name) => rig.names.includes(name));
  if (wanted.length === 0) return {};
  progress(`Running ${wanted.join(', ')}.`);
  const start = performance.now();
  const outcome = await withRig({ ...rig, label: wanted.join('-') }, run).catch(messageOf);
  const tookSeconds = Math.round((performance.now() - start) / SECOND);
  progress(`${wanted.join(', ')} took ${tookSeconds} s.`);
  const resultOf = (name: string) =>
    typeof outcome === 'string' ? { ratio: null, work: 'Failed.', error: outcome } : (outcome[name] as Result);
  return Object.fromEntries(wanted.map((name) => [name, { tookSeconds, ...resultOf(name) }]));
}
