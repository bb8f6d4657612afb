import type { Clock } from '@freshet/base/clock';
import type { Logger } from '@freshet/base/log';
import type { Settings } from '@freshet/base/settings';
import type { Database } from '@freshet/db';
import type { Access, QueryTurns } from '../access/index.ts';
import type { Keyring } from '../secrets/index.ts';

/** What an operation is given. */
export interface App {
  db: Database;
  inQueryTurn: QueryTurns;
  log: Logger;
  clock: Clock;
  settings: Settings;
  access: Access;
  keyring: Keyring;
}
