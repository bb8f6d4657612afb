import type { Logger } from '@freshet/base/log';
import type { Settings } from '@freshet/base/settings';
import type { QueryTurns } from '@freshet/core/access';
import type { ImageSigner } from '@freshet/core/images';
import type { Keyring } from '@freshet/core/secrets';
import type { Lane, Outbound } from '@freshet/net';
import type { Registry } from 'prom-client';
import type { Lookout } from './queue/lookout.ts';

/** What the collector is started with. */
export interface CollectorOptions extends Outbound {
  settings: Settings;
  log: Logger;
  metrics: Registry;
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
