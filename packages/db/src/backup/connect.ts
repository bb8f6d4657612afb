import type { Sql } from 'postgres';
import type { DatabaseOptions } from '../connection.ts';
import { connectEmbedded } from '../embedded/open.ts';
import { connectAlone } from '../server/open.ts';
import { reachServer } from '../server/reach.ts';

export type BackupOptions = Omit<DatabaseOptions, 'poolSize'>;

/** Lends `work` one connection to the database as it is, without migrating it. */
export async function withConnection<T>(
  options: BackupOptions,
  sessionKind: 'read-write' | 'any',
  work: (client: Sql) => Promise<T>,
): Promise<T> {
  const { client, close } =
    options.url === undefined
      ? await connectEmbedded(options)
      : connectAlone(await reachServer(options.url, sessionKind));
  return work(client).finally(close);
}
