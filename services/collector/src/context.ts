import type { CollectResult } from '@freshet/proto';
import type { PollContext } from './collect/context.ts';
import type { Worker } from './queue/worker.ts';

/** What an RPC is given. */
export interface Context extends PollContext {
  polls: Pick<Worker, 'wake' | 'nextIdle'>;
  /** Aborts when the collector starts to shut down. */
  stopping: AbortSignal;
  /** Counts a committed poll, and wakes the jobs that its items need. */
  onSaved(result: CollectResult): void;
}
