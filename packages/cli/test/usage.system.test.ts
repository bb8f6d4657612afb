import { freePort, startPublisher } from '@freshet/testkit';
import { expect, test } from 'vitest';
import { version } from '../../../package.json';
import { run } from './command.ts';

const COMMANDS = [
  ...'serve migrate backup restore-backup add preview update remove links channels restore collect import export'.split(
    ' ',
  ),
  ...'items watch read mark mark-read webhooks shares mcp whoami usage accounts keys'.split(' '),
];

test('--version prints the version, and --help every command', async () => {
  expect(await run(['--version'])).toEqual({ code: 0, stdout: `${version}\n`, stderr: '' });
  const { code, stdout } = await run(['--help']);
  expect(code).toBe(0);
  for (const command of COMMANDS) expect(stdout).toContain(`\n  ${command}`);
});

test.each(COMMANDS)('the help of %s has examples', async (command) => {
  expect(await run([command, '--help'])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining(`Examples:\n  freshet ${command}`),
  });
});

test.each([
  [[], {}, 'Usage: freshet'],
  [['itmes'], {}, 'Did you mean items?'],
  [['add'], {}, "missing required argument 'url'"],
  [['items', '--limit', '0'], {}, 'a whole number above zero'],
  [['items', '--max-age', 'yesterday'], {}, 'a duration such as 90s'],
  [['items', '--server', 'nowhere'], {}, '--server must be an http or https URL'],
  [['items'], { FRESHET_PORT: 'eighty' }, 'FRESHET_PORT must be'],
  [['watch', '--from-start', '--cursor', 'x'], {}, 'cannot be used with'],
  [['items', '--account', ''], {}, '--account must be'],
  [['mark', '1'], {}, 'Give --read'],
  [['mark-read', '--channel', ''], {}, 'or --all'],
  [['channels', 'rename', 'News'], {}, "missing required argument 'new-name'"],
  [['update', '1', '2', '--url', 'x'], {}, '--url takes one'],
  [['serve', 'both'], {}, 'feeds, collector'],
  [['serve', 'feeds', '--demo'], {}, '--demo runs both services'],
  [['serve'], { FRESHET_RETENTION: 'soon' }, 'FRESHET_RETENTION must be'],
])('freshet %j with %j exits with 2 and says why', async (args, env, reason) => {
  // Should a mistake go unnoticed, the command still calls nobody.
  const outcome = await run(args, { FRESHET_PORT: String(await freePort()), ...env });
  expect(outcome).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining(reason) });
});

test.each(['items', 'watch'])('%s names the server that it cannot reach, and exits with 1', async (command) => {
  const port = await freePort();
  const { code, stderr } = await run([command], { FRESHET_PORT: String(port) });
  expect(code).toBe(1);
  expect(stderr).toMatch(new RegExp(`^freshet: cannot reach http://127.0.0.1:${port} .*"freshet serve".*\n$`));
});

test.each(['items', 'watch'])('%s says so when the server is something else', async (command) => {
  const { origin } = await startPublisher();
  const { code, stderr } = await run([command, '--server', origin]);
  expect([code, stderr]).toEqual([1, 'freshet: The server answered HTTP 404; is it a Freshet feeds service?\n']);
});
