import type { Lane, Outbound } from '@freshet/fetch';
import type { ImageSigner } from '@freshet/images';
import type { Logger } from '@freshet/log';
import type { CollectResult } from '@freshet/proto';
import type { Settings } from '@freshet/settings';
import type { Registry } from 'prom-client';
import type { Parser } from './collect/parser.ts';
import type { Queue } from './jobs/queue.ts';

/** What the collector is started with. */
export interface CollectorOptions extends Outbound {
  settings: Settings;
  log: Logger;
  metrics: Registry;
  signer: ImageSigner;
  collectLane: Lane;
  backgroundLane: Lane;
}

/** What a poll is given. */
export interface PollContext extends CollectorOptions {
  parser: Parser;
}

/** What an RPC is given. */
export interface Context extends PollContext {
  polls: Pick<Queue, 'wake' | 'nextIdle'>;
  /** Aborts when the collector starts to shut down. */
  stopping: AbortSignal;
  /** Counts a committed poll, and wakes the jobs that its items need. */
  onSaved(result: CollectResult): void;
}
