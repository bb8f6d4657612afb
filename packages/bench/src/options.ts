import { resolve } from 'node:path';
import { parseArgs } from 'node:util';

export const usageFor = (names: string[]) => `Usage: npm run -s bench -- [options]

  --quick          smaller sizes, one round, and no sweep of Miniflux's pools
  --json           print only JSON; a larger ratio is better
  --only NAME,...  ${names.join(', ')}
  --cases NAME,... only these overloads of "fairness"
  --rounds N       how many rounds each median is of
  --scale X        multiply every size, such as by 0.05
  --pages DIR      .html or .html.gz files for "article", in place of generated pages
  --profile DIR    run Freshet under --cpu-prof, which slows it

MINIFLUX_BIN names the peer. Needs Linux and PostgreSQL's server programs.`;

function sizesFor(isQuick: boolean, scale: number) {
  const size = (least: number, full: number, quick = full) =>
    Math.max(least, Math.round((isQuick ? quick : full) * scale));
  return {
    feeds: size(10, 500, 200),
    manyFeeds: size(100, 10_000, 1000),
    batchFeeds: size(10, 50, 40),
    items: size(10_000, 1_000_000, 100_000),
    syncedFeeds: size(10, 200),
    accounts: size(2, 50),
    manyAccounts: size(20, 1000, 100),
    hosts: size(4, 200),
    watchers: size(20, 1000),
    pages: size(5, 200, 40),
    loadSeconds: size(1, 2),
  };
}

export function readOptions(args: string[], env: NodeJS.ProcessEnv, allNames: string[]) {
  const [flag, text] = [{ type: 'boolean', default: false }, { type: 'string' }] as const;
  const { values } = parseArgs({
    args,
    options: {
      quick: flag,
      json: flag,
      help: flag,
      only: text,
      cases: text,
      rounds: text,
      scale: text,
      pages: text,
      profile: text,
    },
  });
  const rounds = Number(values.rounds ?? (values.quick ? 1 : 3));
  if (!Number.isInteger(rounds) || rounds < 1) throw new Error('--rounds must be a whole number from 1 up.');
  const scale = Number(values.scale ?? 1);
  if (!Number.isFinite(scale) || scale <= 0) throw new Error('--scale must be a number above 0.');
  const names = values.only?.split(',') ?? allNames;
  const unknown = names.find((name) => !allNames.includes(name));
  if (unknown !== undefined) throw new Error(`--only has "${unknown}", which is no benchmark.`);
  // npm runs scripts in the project's root, and says here where it was called.
  const pathOf = (path: string | undefined) => (path ? resolve(env.INIT_CWD ?? '.', path) : undefined);

  return {
    help: values.help,
    json: values.json,
    quick: values.quick,
    names,
    cases: values.cases?.split(','),
    rounds,
    sizes: sizesFor(values.quick, scale),
    pagesDir: pathOf(values.pages),
    profileDir: pathOf(values.profile),
    minifluxBin: env.MINIFLUX_BIN?.includes('/') ? pathOf(env.MINIFLUX_BIN) : env.MINIFLUX_BIN || undefined,
  };
}

export type Options = ReturnType<typeof readOptions>;
