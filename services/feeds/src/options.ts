import type { Lane, Outbound } from '@freshet/fetch';
import type { ImageSigner } from '@freshet/images';
import type { Logger } from '@freshet/log';
import type { Keyring } from '@freshet/secrets';
import type { Settings } from '@freshet/settings';
import type { Registry } from 'prom-client';

/** What the feeds service is started with. */
export interface FeedsOptions extends Outbound {
  settings: Settings;
  log: Logger;
  metrics: Registry;
  signer: ImageSigner;
  keyring: Keyring;
  onDemandLane: Lane;
  collectorUrl: string;
  /** Known once the port is bound. */
  publicUrl(): string;
  /** The built reader page. */
  readerDir: string;
}
