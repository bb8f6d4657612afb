import { setFlagsFromString } from 'node:v8';
import { readSettings } from '@freshet/base/settings';
import { migrationSteps } from '@freshet/core/items';
import { Keyring } from '@freshet/core/secrets';
import { BackupError, restoreBackup, writeBackup } from '@freshet/db';
import { Failure } from '../failure.ts';
import { stopSignal } from '../stop-signal.ts';
import { print } from '../terminal/output.ts';
import { withProgress } from '../terminal/progress.ts';
import { printable } from '../terminal/text.ts';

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
