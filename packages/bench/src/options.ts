import { resolve } from 'node:path';
import { parseArgs } from 'node:util';

export const NAMES = [
  'cold',
  'steady',
  'notModified',
  'coldEnriched',
  'parser',
  'accounts',
  'sharing',
  'smallList',
  'lookUps',
  'list',
  'unread',
  'groupByStory',
  'itemGrowth',
  'stories',
  'thumbnail',
  'article',
  'feedGrowth',
  'memory',
  'responsiveness',
  'watch',
  'webhooks',
  'embedded',
  'conversion',
  'fairness',
] as const;

export type Name = (typeof NAMES)[number];

export const USAGE = `Usage: npm run -s bench -- [options]

  --quick          smaller sizes, one round, and no sweep of Miniflux's pools
  --json           print only JSON; a larger ratio is better
  --only NAME,...  ${NAMES.join(', ')}
  --cases NAME,... only these overloads of "fairness"
  --rounds N       how many rounds each median is of
  --scale X        multiply every size, such as by 0.05
  --pages DIR      .html or .html.gz files for "article", in place of generated pages
  --profile DIR    run Freshet under --cpu-prof, which slows it

MINIFLUX_BIN names the peer. Needs Linux and PostgreSQL's server programs.`;

const FULL = {
  feeds: 500,
  manyFeeds: 10_000,
  batchFeeds: 50,
  items: 1_000_000,
  accounts: 50,
  manyAccounts: 1000,
  hosts: 200,
  watchers: 1000,
  pages: 200,
  loadSeconds: 2,
};
const QUICK = { ...FULL, feeds: 200, manyFeeds: 1000, batchFeeds: 40, items: 100_000, manyAccounts: 100, pages: 40 };
const LEAST = {
  feeds: 10,
  manyFeeds: 100,
  batchFeeds: 10,
  items: 10_000,
  accounts: 2,
  manyAccounts: 20,
  hosts: 4,
  watchers: 20,
  pages: 5,
  loadSeconds: 1,
};

type Sizes = typeof FULL;

function scaled(sizes: Sizes, scale: number): Sizes {
  const result = { ...sizes };
  for (const key of Object.keys(sizes) as (keyof Sizes)[])
    result[key] = Math.max(LEAST[key], Math.round(sizes[key] * scale));
  return result;
}

function readName(text: string): Name {
  const name = NAMES.find((known) => known === text);
  if (!name) throw new Error(`--only has "${text}", which is no benchmark.`);
  return name;
}

export function readOptions(args: string[], env: NodeJS.ProcessEnv) {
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
  // npm runs scripts in the project's root, and says here where it was called.
  const pathOf = (path: string | undefined) => (path ? resolve(env.INIT_CWD ?? '.', path) : undefined);

  return {
    help: values.help,
    json: values.json,
    quick: values.quick,
    names: values.only?.split(',').map(readName) ?? [...NAMES],
    cases: values.cases?.split(','),
    rounds,
    sizes: scaled(values.quick ? QUICK : FULL, scale),
    pagesDir: pathOf(values.pages),
    profileDir: pathOf(values.profile),
    minifluxBin: env.MINIFLUX_BIN?.includes('/') ? pathOf(env.MINIFLUX_BIN) : env.MINIFLUX_BIN || undefined,
  };
}

export type Options = ReturnType<typeof readOptions>;
