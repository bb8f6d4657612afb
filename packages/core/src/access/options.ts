import type { Clock } from '@freshet/base/clock';
import type { Logger } from '@freshet/base/log';
import type { Settings } from '@freshet/base/settings';
import type { Database } from '@freshet/db';

export interface AccessOptions {
  settings: Settings;
  db: Database;
  clock: Clock;
  log: Logger;
}
