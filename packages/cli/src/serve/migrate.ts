import { openDatabase } from '@freshet/db';
import { readSettings } from '@freshet/settings';
import { note, print } from '../terminal/output.ts';
import { failToStart } from './start-failure.ts';

export async function migrate(migrationsDir: string): Promise<void> {
  const { databaseUrl: url, dataDir } = readSettings(process.env);
  const database = await openDatabase({ url, dataDir, poolSize: 1, migrationsDir, onProgress: note }).catch(
    failToStart,
  );
  await database.close();
  print('The database is up to date.');
}
