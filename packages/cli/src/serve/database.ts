import { fileURLToPath } from 'node:url';
import { setFlagsFromString } from 'node:v8';
import { readSettings } from '@freshet/base/settings';
import { migrationSteps } from '@freshet/core/items';
import { Keyring, replaceDataKey, SecretKeyError } from '@freshet/core/secrets';
import { BackupError, DatabaseStartError, openDatabase, requireStopped, restoreBackup, writeBackup } from '@freshet/db';
import { ListenError } from '@freshet/server';
import { Failure, stopSignal } from '../exit.ts';
import { note, print, withProgress } from '../terminal/output.ts';

/** Relative to dist/, where this file is bundled. */
export const migrationsDir = fileURLToPath(new URL('../migrations', import.meta.url));

const open = () => openDatabase({ ...databaseOptions(), poolSize: 1, onProgress: note }).catch(rethrowAsFailure);

export async function migrate(): Promise<void> {
  await (await open()).close();
  print('The database is up to date.');
}

export async function rekey(): Promise<void> {
  await requireStopped(databaseOptions()).catch(rethrowAsFailure);
  const { db, close } = await open();
  await replaceDataKey({ db, settings: readSettings(process.env) })
    .finally(close)
    .catch(rethrowAsFailure);
  print('Only FRESHET_ADMIN_TOKEN opens the stored secrets now. Unset FRESHET_PREVIOUS_ADMIN_TOKEN before starting.');
}

export async function backUp(file: string): Promise<void> {
  keepHeapSmall();
  const keyring = new Keyring(readSettings(process.env).secretKeys);
  const options = { ...databaseOptions(), protectSecret: keyring.encryptIfPlain.bind(keyring) };
  await withProgress('Backing up', writeBackup(options, file, stopSignal())).catch(rethrowAsFailure);
  print(`Wrote ${file}.`);
}

export async function restore(file: string): Promise<void> {
  keepHeapSmall();
  const { createdAt } = await withProgress('Restoring', restoreBackup(databaseOptions(), file)).catch(rethrowAsFailure);
  print(`Restored the backup of ${createdAt}.`);
}

/** Rows only pass through, but V8 would grow its heap for as long as they come. */
function keepHeapSmall(): void {
  setFlagsFromString('--semi-space-growth-factor=1');
  setFlagsFromString('--heap-growing-percent=30');
}

function databaseOptions() {
  const { databaseUrl: url, dataDir } = readSettings(process.env);
  return { url, dataDir, migrationsDir, migrationSteps };
}

/** Throws `error` on, as a Failure when it is one of those that explain themselves. */
export function rethrowAsFailure(error: unknown): never {
  for (const kind of [BackupError, DatabaseStartError, ListenError, SecretKeyError]) {
    if (error instanceof kind) throw new Failure(error.message);
  }
  throw error;
}
