import type { Metrics } from '@freshet/base/metrics';
import type { Access, QueryTurns } from '@freshet/core/access';
import type { Context } from '@freshet/core/context.ts';
import type { ImageSigner } from '@freshet/core/images';
import type { Keyring } from '@freshet/core/secrets';
import type { Lane, Outbound } from '@freshet/net';

/** What the feeds service is started with. */
export interface FeedsOptions extends Context, Outbound {
  metrics: Metrics;
  signer: ImageSigner;
  keyring: Keyring;
  access: Access;
  inQueryTurn: QueryTurns;
  onDemandLane: Lane;
  collectorUrl: string;
  /** Known once the port is bound. */
  publicUrl(): string;
  /** Tells a collector in this process that a hub's push is waiting for it. */
  onPush?: () => void;
  /** The built reader page. */
  readerDir: string;
}
