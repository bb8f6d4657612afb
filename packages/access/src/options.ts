import type { Clock } from '@freshet/clock';
import type { Database } from '@freshet/db';
import type { Logger } from '@freshet/log';
import type { Settings } from '@freshet/settings';

export interface AccessOptions {
  settings: Settings;
  db: Database;
  clock: Clock;
  log: Logger;
}
