import { execFile } from 'node:child_process';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { gunzipSync } from 'node:zlib';
import { findPostgres, type PostgresServer, serverDatabase, startFreshet, startPostgres } from '@freshet/testkit';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { run } from '../../../cli/test/command.ts';
import { BASIC, OLD_KEY, startWithSecrets } from './scene.ts';

const KEYS = { FRESHET_SECRET_KEYS: OLD_KEY };

describe.skipIf(!findPostgres())('what leaves the database', () => {
  let server: PostgresServer;
  let file: string;
  beforeAll(async () => {
    server = await startPostgres({ fsync: 'off' });
    const dir = await mkdtemp(join(tmpdir(), 'freshet-secrets-'));
    file = join(dir, 'backup');
    return () => rm(dir, { recursive: true });
  });
  afterAll(() => server.remove());

  const newDatabase = async () => (await serverDatabase(server.url)).env;
  const dump = async ({ DATABASE_URL }) =>
    (await promisify(execFile)(join(findPostgres(), 'pg_dump'), [DATABASE_URL])).stdout;
  async function backUp(env) {
    await rm(file, { force: true });
    expect(await run(['backup', file], env)).toMatchObject({ code: 0 });
    return gunzipSync(await readFile(file)).toString();
  }
  const readableIn = (text, plain) =>
    [...plain, 'hunter2', OLD_KEY].filter(
      (secret) => text.includes(secret) || text.includes(Buffer.from(secret).toString('hex')),
    );

  test('secrets stored before there were keys are in no later dump or backup, and a restore can use them', async () => {
    const env = await newDatabase();
    const { freshet, site, id, plain } = await startWithSecrets(env);
    await freshet.stop();
    expect(readableIn(await dump(env), plain)).toEqual(plain);
    expect(readableIn(await backUp(env), plain)).toEqual(plain);

    expect(readableIn(await backUp({ ...env, ...KEYS }), plain)).toEqual([]);
    await (await startFreshet({ ...env, ...KEYS })).stop();
    expect(readableIn(await dump(env), plain)).toEqual([]);

    const restored = await newDatabase();
    expect(await run(['restore-backup', file], restored)).toMatchObject({ code: 0 });
    const refused = await run(['serve'], { ...restored, FRESHET_PORT: '0', FRESHET_COLLECTOR_PORT: '0' });
    expect(refused).toMatchObject({ code: 1, stderr: expect.stringMatching(/FRESHET_SECRET_KEYS is not set/) });
    site.requests.length = 0;
    await (await startFreshet({ ...restored, ...KEYS })).collect(id);
    expect(site.hits('/private')[0].headers.authorization).toBe(`Basic ${BASIC}`);
  });

  test.each([KEYS, { FRESHET_ADMIN_TOKEN: 'the-admin-token' }])(
    'secrets stored under %j are in no dump or backup',
    async (key) => {
      const env = await newDatabase();
      const { plain } = await startWithSecrets({ ...env, ...key });
      expect(readableIn(await dump(env), plain)).toEqual([]);
      expect(readableIn(await backUp(env), plain)).toEqual([]);
    },
  );

  test('the command replaces a leaked token', async () => {
    const env = await newDatabase();
    const { freshet, site, id } = await startWithSecrets({ ...env, FRESHET_ADMIN_TOKEN: 'the-leaked-token' });
    await freshet.stop();
    const renewed = { ...env, FRESHET_ADMIN_TOKEN: 'the-new-token' };
    expect(await run(['rekey'], renewed)).toMatchObject({ code: 1, stderr: expect.stringContaining('Neither') });
    expect(await run(['rekey'], { ...renewed, FRESHET_PREVIOUS_ADMIN_TOKEN: 'the-leaked-token' })).toMatchObject({
      code: 0,
    });
    site.requests.length = 0;
    await (await startFreshet(renewed)).collect(id);
    expect(site.hits('/private')[0].headers.authorization).toBe(`Basic ${BASIC}`);
  });
});
