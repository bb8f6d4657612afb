import { randomBytes } from 'node:crypto';
import { mkdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { administer, dropDatabase } from './postgres.ts';

/** Names the run, so that the databases which its workers keep to the end can be found and removed. */
export async function setup(): Promise<() => Promise<void>> {
  const run = `freshet_test_${randomBytes(4).toString('hex')}`;
  process.env.FRESHET_TEST_RUN = run;
  await mkdir(join(tmpdir(), run));
  return async () => {
    await rm(join(tmpdir(), run), { recursive: true, force: true, maxRetries: 3 });
    const serverUrl = process.env.FRESHET_TEST_DATABASE_URL;
    if (!serverUrl) return;
    const left = await administer(serverUrl, `select datname from pg_database where starts_with(datname, '${run}')`);
    for (const { datname } of left) await dropDatabase(serverUrl, datname);
  };
}
