import type { ChangeReader } from '@freshet/core/items';
import type { CollectorOptions } from '../options.ts';

/** What delivering is given. */
export interface DeliveryContext extends CollectorOptions {
  reader: ChangeReader;
  onAttempt(outcome: 'delivered' | 'failed', ms: number): void;
}
