import { SECOND } from '@freshet/base/clock';
import type { Name } from './options.ts';
import type { Results } from './result.ts';
import { progress, type Rig, withRig } from './rig/rig.ts';

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** Runs those of some benchmarks that were asked for, and times them. A failure is their result, so that others go on. */
export async function attempt(rig: Rig, names: Name[], run: (rig: Rig) => Promise<Results>): Promise<Results> {
  const wanted = names.filter((name) => rig.names.includes(name));
  if (wanted.length === 0) return {};
  progress(`Running ${wanted.join(', ')}.`);
  const start = performance.now();
  const outcome = await withRig({ ...rig, label: wanted.join('-') }, run).catch(messageOf);
  const tookSeconds = Math.round((performance.now() - start) / SECOND);
  progress(`${wanted.join(', ')} took ${tookSeconds} s.`);
  const resultOf = (name: Name) =>
    typeof outcome === 'string' ? { ratio: null, work: 'Failed.', error: outcome } : outcome[name];
  return Object.fromEntries(
    wanted.flatMap((name) => {
      const result = resultOf(name);
      return result ? [[name, { ...result, tookSeconds: result.tookSeconds ?? tookSeconds }]] : [];
    }),
  );
}
