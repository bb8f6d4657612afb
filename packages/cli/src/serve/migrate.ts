import { readSettings } from '@freshet/base/settings';
import { migrationSteps } from '@freshet/core/items';
import { openDatabase } from '@freshet/db';
import { note, print } from '../terminal/output.ts';
import { failToStart } from './start-failure.ts';

export async function migrate(migrationsDir: string): Promise<void> {
  const { databaseUrl: url, dataDir } = readSettings(process.env);
  const options = { url, dataDir, poolSize: 1, migrationsDir, migrationSteps, onProgress: note };
  const database = await openDatabase(options).catch(failToStart);
  await database.close();
  print('The database is up to date.');
}
