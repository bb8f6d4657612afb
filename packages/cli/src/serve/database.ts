import { setFlagsFromString } from 'node:v8';
import { readSettings } from '@freshet/base/settings';
import { migrationSteps } from '@freshet/core/items';
import { Keyring, replaceDataKey } from '@freshet/core/secrets';
import { BackupError, openDatabase, restoreBackup, writeBackup } from '@freshet/db';
import { Failure } from '../failure.ts';
import { stopSignal } from '../stop-signal.ts';
import { note, print, withProgress } from '../terminal/output.ts';
import { printable } from '../terminal/text.ts';
import { failToStart } from './start-failure.ts';

const open = (migrationsDir: string) =>
  openDatabase({ ...databaseOptions(migrationsDir), poolSize: 1, onProgress: note }).catch(failToStart);

export async function migrate(migrationsDir: string): Promise<void> {
  await (await open(migrationsDir)).close();
  print('The database is up to date.');
}

export async function rekey(migrationsDir: string): Promise<void> {
  const { db, close } = await open(migrationsDir);
  await replaceDataKey({ db, settings: readSettings(process.env) })
    .finally(close)
    .catch(failToStart);
  print('Only FRESHET_ADMIN_TOKEN opens the stored secrets now. Unset FRESHET_PREVIOUS_ADMIN_TOKEN before starting.');
}

export async function backUp(migrationsDir: string, file: string): Promise<void> {
  keepHeapSmall();
  const keyring = new Keyring(readSettings(process.env).secretKeys);
  const options = { ...databaseOptions(migrationsDir), protectSecret: keyring.encryptIfPlain.bind(keyring) };
  await withProgress('Backing up', writeBackup(options, file, stopSignal())).catch(fail);
  print(`Wrote ${file}.`);
}

export async function restore(migrationsDir: string, file: string): Promise<void> {
  keepHeapSmall();
  const { createdAt } = await withProgress('Restoring', restoreBackup(databaseOptions(migrationsDir), file)).catch(
    fail,
  );
  print(printable(`Restored the backup of ${createdAt}.`));
}

/** Rows only pass through, but V8 would grow its heap for as long as they come. */
function keepHeapSmall(): void {
  setFlagsFromString('--semi-space-growth-factor=1');
  setFlagsFromString('--heap-growing-percent=30');
}

function databaseOptions(migrationsDir: string) {
  const { databaseUrl: url, dataDir } = readSettings(process.env);
  return { url, dataDir, migrationsDir, migrationSteps };
}

function fail(error: unknown): never {
  throw error instanceof BackupError ? new Failure(printable(error.message)) : error;
}
