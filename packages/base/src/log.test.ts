import { DrizzleQueryError } from 'drizzle-orm';
import { expect, test } from 'vitest';
import { createLogger } from './log.ts';
import { readSettings } from './settings/settings.ts';

function capture({ env = {}, isTTY = false } = {}) {
  const lines = [];
  return { lines, log: createLogger(readSettings(env), { isTTY, write: (line) => lines.push(line) }) };
}

test('each entry at or above the level is one line of JSON', () => {
  const { log, lines } = capture();
  log.debug('left out');
  log.child({ service: 'feeds' }).info({ total: 3 }, 'collected');
  expect(lines.map((line) => JSON.parse(line))).toEqual([
    { level: 'info', time: expect.stringMatching(/^\d{4}-.*Z$/), service: 'feeds', total: 3, msg: 'collected' },
  ]);
});

test('a terminal gets plain lines, with causes indented below', () => {
  const { log, lines } = capture({ isTTY: true });
  log.warn({ total: 3, err: new Error('outer', { cause: new Error('inner') }) }, 'failed');
  expect(lines[0]).toMatch(/^\d\d:\d\d:\d\d WARN {2}failed total=3\n {4}outer\n {4}inner\n$/);
});

test.each([true, false])('control characters are escaped (terminal: %s)', (isTTY) => {
  const { log, lines } = capture({ isTTY });
  const title = 'a\x1b[2J\x9b\x7f\r\u202eb';
  log.error({ title, [title]: 1, err: new Error(title) }, `${title}\nforged`);
  expect(lines[0]).not.toMatch(/(?!\n)[\p{Cc}\u202e]|\nforged/u);
  expect(lines[0]).toContain('\\u009b');
});

test('configured secrets, and the credentials and query of any URL, are hidden', () => {
  const env = { FRESHET_ADMIN_TOKEN: 'admin"hunter2', FRESHET_IMAGE_KEYS: 'key-hunter2' };
  const { log, lines } = capture({ env });
  log.info({ nested: [env], headers: { authorization: 'Bearer hunter2' } }, 'got admin"hunter2');
  log.error(new Error('GET https://me:hunter2@feeds.example/rss?key=hunter2 failed'));
  expect(lines.join('')).not.toContain('hunter2');
  expect(lines[1]).toContain('https://[hidden]@feeds.example/rss?[hidden] failed');
});

test('a failed query is logged as its cause, never with its parameters', () => {
  const { log, lines } = capture();
  const cause = Object.assign(new Error('deadlock detected'), { code: '40P01', detail: 'hunter2' });
  const err = new DrizzleQueryError('insert into keys values ($1)', ['hunter2'], cause);
  log.error({ err }, 'failed');
  log.error(err);
  log.error({ error: err, err: new Error(`saving: ${err.message}`, { cause: err }) });
  expect(lines.join('')).not.toMatch(/hunter2/);
  expect(JSON.parse(lines[0]).err).toMatchObject({ message: 'deadlock detected', code: '40P01' });
});

test('an error that is its own cause, or is no error at all, is still logged', () => {
  const { log, lines } = capture();
  const err = new Error('loop');
  err.cause = err;
  log.error({ err });
  log.error({ err: 'text' });
  expect(lines.map((line) => JSON.parse(line).err.message)).toEqual(['loop', 'text']);
});

test('previous tokens, the JWT secret, and whatever looks like an API key or a JWT are hidden', () => {
  const secrets = { FRESHET_PREVIOUS_ADMIN_TOKEN: 'old-hunter2', FRESHET_JWT_SECRET: 'hunter2'.repeat(5) };
  const { log, lines } = capture({ env: { ...secrets, FRESHET_ADMIN_TOKEN: 'new-one', FRESHET_JWT_AUDIENCE: 'app' } });
  log.info(`${Object.values(secrets)} fk_${'0f'.repeat(32)} eyJhbGciOi.hunter2.hunter2 whsec_hunter2 items_fk_1`);
  expect(JSON.parse(lines[0]).msg).toBe('[hidden],[hidden] [hidden] [hidden] [hidden] items_fk_1');
});
