import type { Clock } from '@freshet/base/clock';
import type { Logger } from '@freshet/base/log';
import type { Settings } from '@freshet/base/settings';
import type { Database } from '@freshet/db';

/** What every service has. A function that needs less picks its part. */
export interface Context {
  db: Database;
  clock: Clock;
  settings: Settings;
  log: Logger;
}
