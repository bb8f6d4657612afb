import type { Metrics } from '@freshet/base/metrics';
import type { QueryTurns } from '@freshet/core/access';
import type { Context } from '@freshet/core/context.ts';
import type { ImageSigner } from '@freshet/core/images';
import type { Keyring } from '@freshet/core/secrets';
import type { Lane, Outbound } from '@freshet/net';
import type { Lookout } from './queue/lookout.ts';

/** What the collector is started with. */
export interface CollectorOptions extends Context, Outbound {
  metrics: Metrics;
  signer: ImageSigner;
  keyring: Keyring;
  inQueryTurn: QueryTurns;
  /** Where the feeds service is reached from outside. */
  publicUrl(): string;
  collectLane: Lane;
  backgroundLane: Lane;
  /** The collector adds this itself. */
  lookout: Lookout;
}
