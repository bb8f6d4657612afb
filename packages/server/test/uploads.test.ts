import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import http from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { LIGHT } from '@freshet/base/budget';
import { expect, onTestFinished, test, vi } from 'vitest';
import { uploadOf } from '../src/index.ts';
import { bearer, gate, sampleServer, TOKENS } from './sample-server.ts';

test.each([
  ['FeedsService/ImportItems', 'json'],
  ['CollectorService/ImportOpml', 'opml'],
])('a reader is refused by %s while a large file is still coming', async (rpc, field) => {
  const { url } = await sampleServer({ env: TOKENS });
  const headers = {
    ...bearer('read-secret').headers,
    'content-type': 'application/json',
    'content-length': 10_000_000,
  };
  const request = http.request(`${url}/freshet.v1.${rpc}`, { method: 'POST', headers });
  request.write(`{"${field}":"${'A'.repeat(2 * LIGHT)}`);
  const [response] = await once(request, 'response');
  expect(await json(response)).toMatchObject({ code: 'permission_denied' });
  request.destroy();
});

test("a start removes what a killed server's import left, and nothing of a running one's", async () => {
  const scratch = mkdtempSync(join(tmpdir(), 'uploads-'));
  onTestFinished(() => rmSync(scratch, { recursive: true }));
  vi.stubEnv('TMPDIR', scratch);
  const [begun, restarted] = [gate(), gate()];
  async function importItems(_, call) {
    begun.open();
    await restarted;
    return { reasons: [readFileSync(uploadOf(call), 'utf8')] };
  }
  const { feeds } = await sampleServer({ feeds: { importItems } });
  const importing = feeds.importItems({ json: Buffer.from('the file') });
  await begun;
  const running = readdirSync(scratch);
  // A killed server leaves the same files, and nothing listens at its lock.
  const abandoned = join(scratch, 'freshet-import-killed');
  mkdirSync(abandoned);
  for (const name of readdirSync(join(scratch, running[0]))) writeFileSync(join(abandoned, name), '');

  await sampleServer();
  expect(readdirSync(scratch)).toEqual(running);
  restarted.open();
  expect((await importing).reasons).toEqual(['the file']);
  expect(readdirSync(scratch)).toEqual([]);
});
