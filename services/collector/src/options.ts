import type { Lane, Outbound } from '@freshet/fetch';
import type { ImageSigner } from '@freshet/images';
import type { Logger } from '@freshet/log';
import type { Keyring } from '@freshet/secrets';
import type { Settings } from '@freshet/settings';
import type { Registry } from 'prom-client';

/** What the collector is started with. */
export interface CollectorOptions extends Outbound {
  settings: Settings;
  log: Logger;
  metrics: Registry;
  signer: ImageSigner;
  keyring: Keyring;
  /** Where the feeds service is reached from outside. */
  publicUrl(): string;
  collectLane: Lane;
  backgroundLane: Lane;
}
