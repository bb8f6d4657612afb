import { chmod, mkdtemp, rm } from 'node:fs/promises';
import { availableParallelism, constants, cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { accounts, sharing } from './benchmarks/accounts.ts';
import { appSync } from './benchmarks/app-sync.ts';
import { archive } from './benchmarks/archive.ts';
import { coldEnriched } from './benchmarks/cold-enriched.ts';
import { collection } from './benchmarks/collection.ts';
import { watch, webhooks } from './benchmarks/deliveries.ts';
import { embedded } from './benchmarks/embedded.ts';
import { fairness } from './benchmarks/fairness.ts';
import { feedGrowth } from './benchmarks/growth.ts';
import { lookUps } from './benchmarks/look-ups.ts';
import { memory } from './benchmarks/memory.ts';
import { article, parser } from './benchmarks/parsing.ts';
import { conversion, responsiveness, thumbnail } from './benchmarks/serving.ts';
import { smallList } from './benchmarks/small-list.ts';
import { type Options, readOptions, usageFor } from './options.ts';
import { asJson, asText, attempt, eachAlone, type Group, messageOf, type Results } from './result.ts';
import { type DatabaseServer, POSTGRES_SETTINGS, startDatabaseServer } from './rig/database.ts';
import { progress, type Rig } from './rig/rig.ts';
import { Scope } from './rig/scope.ts';

const GROUPS: Group[] = [
  { names: ['cold', 'steady', 'notModified'], run: collection },
  ...eachAlone({ coldEnriched, parser, accounts, sharing, smallList, appSync, lookUps }),
  { names: ['list', 'unread', 'groupByStory', 'rankedSearch', 'itemGrowth', 'stories'], run: archive },
  ...eachAlone({ thumbnail, article, feedGrowth, memory, responsiveness }),
  ...eachAlone({ watch, webhooks, embedded, conversion, fairness }),
];
const NAMES = GROUPS.flatMap(({ names }) => names);
const USAGE = usageFor(NAMES);

/** Waits for the write, since the process exits as soon as `main` returns. */
const print = (text: string) => new Promise((resolve) => process.stdout.write(`${text}\n`, resolve));

function describeRun({ quick, rounds, minifluxBin, profileDir }: Options): string {
  const settings = Object.entries(POSTGRES_SETTINGS).map(([name, value]) => `${name}=${value}`);
  return [
    `${quick ? 'Quick run, at smaller sizes. ' : ''}Medians of ${rounds} round(s); a larger ratio is better.`,
    `${availableParallelism()} × ${cpus()[0]?.model}, Node ${process.versions.node}. PostgreSQL: ${settings.join(' ')}.`,
    ...(minifluxBin ? [] : ['MINIFLUX_BIN is not set, so nothing is compared with Miniflux.']),
    ...(profileDir ? ['Freshet runs under the profiler, which slows it.'] : []),
    '',
  ].join('\n');
}

async function createRig(options: Options, scope: Scope, freshetBin: string): Promise<Rig> {
  const scratchDir = await scope.own(
    () => mkdtemp(join(tmpdir(), 'freshet-bench-')),
    (dir) => rm(dir, { recursive: true, force: true }),
  );
  // PostgreSQL's folder goes inside, so that it is removed even after a failed start. It may run as another user.
  await chmod(scratchDir, 0o755);
  process.env.TMPDIR = scratchDir;
  // Made first, so that the server outlasts its clients.
  const serverScope = await scope.child();
  let server: Promise<DatabaseServer> | undefined;
  return {
    ...options,
    label: '',
    scope,
    freshetBin,
    scratchDir,
    postgres: () => (server ??= startDatabaseServer(serverScope)),
  };
}

/** Gives whether all ran. */
async function runAll(rig: Rig, interrupted: AbortSignal): Promise<boolean> {
  const results: Results = {};
  for (const group of GROUPS) {
    const measured = await attempt(rig, group);
    if (interrupted.aborted) return false;
    for (const [name, result] of Object.entries(measured)) {
      results[name] = { ...result, rounds: result.rounds ?? rig.rounds };
      await (rig.json ? console.error : print)(asText(name, result));
    }
  }
  if (rig.json) await print(asJson(results));
  return Object.values(results).every((result) => !result.error);
}

/** Gives the exit code. A missed target is a result, not a failure. */
export async function main(args: string[], freshetBin: string): Promise<number> {
  let options: Options;
  try {
    options = readOptions(args, process.env, NAMES);
  } catch (error) {
    console.error(`${messageOf(error)}\n\n${USAGE}`);
    return 2;
  }
  if (options.help) return print(USAGE).then(() => 0);

  const scope = new Scope();
  const interruption = new AbortController();
  const interrupted = new Promise<number>((resolve) => {
    const stopWith = (code: number) => {
      interruption.abort();
      resolve(code);
    };
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const)
      process.on(signal, () => stopWith(128 + constants.signals[signal]));
    process.on('uncaughtException', (error) => {
      if (!interruption.signal.aborted) console.error(error);
      stopWith(1);
    });
  });
  try {
    await (options.json ? console.error : print)(describeRun(options));
    const running = runAll(await createRig(options, scope, freshetBin), interruption.signal);
    return await Promise.race([interrupted, running.then((hasAllRun) => (hasAllRun ? 0 : 1))]);
  } finally {
    progress('Cleaning up.');
    await scope.close();
  }
}
