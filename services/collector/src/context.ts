import type { CollectResult } from '@freshet/proto';
import type { Polls } from './collect/collecting.ts';
import type { PollContext } from './collect/context.ts';

/** What an RPC is given. */
export interface Context extends PollContext {
  polls: Pick<Polls, 'wake' | 'nextIdle'>;
  /** Aborts when the collector starts to shut down. */
  stopping: AbortSignal;
  /** Counts a committed poll, and wakes the jobs that its items need. */
  onSaved(result: CollectResult): void;
}
