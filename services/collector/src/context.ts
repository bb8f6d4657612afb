import type { CollectResult } from '@freshet/proto';
import type { Polls } from './collect/collecting.ts';
import type { AddressFetcher } from './links/fetch-address.ts';
import type { CollectorOptions } from './options.ts';
import type { WakeableJob } from './queue/job.ts';

/** What an RPC is given. */
export interface Context extends CollectorOptions {
  fetchAddress: AddressFetcher;
  polls: Pick<Polls, 'wake' | 'nextIdle'>;
  deliveries: Pick<WakeableJob, 'wake'>;
  /** Aborts when the collector starts to shut down. */
  stopping: AbortSignal;
  /** Counts a committed poll, and wakes the jobs that its items need. */
  onSaved(result: CollectResult): void;
}
