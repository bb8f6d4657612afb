import type { CollectResult } from '@freshet/proto';
import type { CollectorOptions } from './options.ts';
import type { Polls } from './polling/collecting.ts';
import type { WakeableJob } from './queue/job.ts';
import type { AddressFetcher } from './subscriptions/fetch-address.ts';

/** What an operation is given. */
export interface App extends CollectorOptions {
  fetchAddress: AddressFetcher;
  polls: Pick<Polls, 'wake' | 'nextIdle'>;
  deliveries: Pick<WakeableJob, 'wake'>;
  /** Aborts when the collector starts to shut down. */
  stopping: AbortSignal;
  /** Counts a committed poll, and wakes the jobs that its items need. */
  onSaved(result: CollectResult): void;
}
