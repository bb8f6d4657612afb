// Installs the workspace's dependencies with pnpm, on a machine that has only Node and npm.
import { spawnSync } from 'node:child_process';

const PNPM = 'pnpm@10.34.10';

const [major, minor] = process.versions.node.split('.').map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`Freshet needs Node 20.19 or later, and this is ${process.versions.node}.`);
  process.exit(1);
}

const flags = [
  '--frozen-lockfile',
  '--ignore-scripts',
  // The build's own tools are needed whatever NODE_ENV says.
  '--prod=false',
  // Installing from git, npm has already made a node_modules of its own kind.
  '--config.confirm-modules-purge=false',
  '--config.update-notifier=false',
];

console.error('Installing dependencies; the first time, this takes a minute.');
const { status } = spawnSync(`npx --yes ${PNPM} install ${flags.join(' ')}`, {
  shell: true,
  cwd: new URL('..', import.meta.url),
  // All on standard error, since `npm pack` prints the tarball's name on standard output.
  stdio: ['ignore', process.stderr, process.stderr],
  // npm hands its flags down to scripts, and these are not meant for the build's tools; `--silent` would hide errors.
  env: { ...process.env, npm_config_global: 'false', npm_config_dry_run: 'false', npm_config_loglevel: 'warn' },
});
if (status !== 0) console.error('The dependencies could not be installed.');
process.exit(status ?? 1);
