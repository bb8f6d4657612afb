import type { Options } from '../options.ts';
import type { DatabaseServer } from './database.ts';
import type { Scope } from './scope.ts';

/** What a benchmark is given. */
export interface Rig extends Options {
  /** The running benchmark's name, for folders of profiles. */
  label: string;
  scope: Scope;
  freshetBin: string;
  scratchDir: string;
  /** Started at the first call. */
  postgres(): Promise<DatabaseServer>;
}

export const withRig = <T>(rig: Rig, work: (inner: Rig) => Promise<T>): Promise<T> =>
  rig.scope.within((scope) => work({ ...rig, scope }));

export const createDatabase = async (rig: Rig) => (await rig.postgres())(rig.scope);

/** Progress goes to standard error, which leaves standard output to the results. */
export const progress = (text: string): void => console.error(`[${process.uptime().toFixed(0).padStart(4)} s] ${text}`);
