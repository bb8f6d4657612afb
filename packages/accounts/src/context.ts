import type { Access } from '@freshet/access';
import type { Clock } from '@freshet/clock';
import type { Database } from '@freshet/db';
import type { Settings } from '@freshet/settings';

/** What an RPC is given. */
export interface Context {
  db: Database;
  clock: Clock;
  settings: Settings;
  access: Access;
}
