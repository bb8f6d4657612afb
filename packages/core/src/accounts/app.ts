import type { Access, QueryTurns } from '../access/index.ts';
import type { Context } from '../context.ts';
import type { Keyring } from '../secrets/index.ts';

/** What an operation is given. */
export interface App extends Context {
  inQueryTurn: QueryTurns;
  access: Access;
  keyring: Keyring;
}
