import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '@freshet/base/clock';
import { rss } from '@freshet/testkit/samples';
import type { Result } from '../result.ts';
import type { Outcomes } from '../rig/flood-thread.ts';
import floodThread from '../rig/flood-thread.ts?thread';
import { after } from '../rig/load.ts';
import { startSite } from '../rig/publisher.ts';
import { progress, type Rig, withRig } from '../rig/rig.ts';
import { startThread } from '../rig/scope.ts';
import { median, secondsOf, timeCalls } from '../rig/timing.ts';
import { GUARDED, startFreshet } from '../sides/freshet.ts';
import { OVERLOADS, type Overload, posts, type Scene } from './overloads.ts';

const MAX_SLOWDOWN = 5;
const MAX_MB = 600;
const PAUSE_MS = 50;
const MAX_SAMPLES = 150;

async function plainPage(scene: Scene): Promise<() => Promise<unknown>> {
  const [member, site] = [await scene.member('quiet'), await scene.site(0)];
  await member.addArchive(site.serve('/quiet', rss(posts(50, 5, site.origin))));
  return () => member.call('FeedsService/FetchFeeds', { includeContent: true });
}

async function measure(rig: Rig, prepare: (scene: Scene) => Promise<Overload>) {
  const freshet = await startFreshet(rig, GUARDED);
  const scene: Scene = { ...freshet, site: (number) => startSite(rig.scope, `127.0.0.${number + 2}`) };
  const programs = Object.values(freshet.programs);
  const { flood, quietCall = await plainPage(scene) } = await prepare(scene);
  const { ask } = await startThread(rig.scope, floodThread, undefined);
  const usual = await timeCalls(quietCall, after(2), PAUSE_MS, MAX_SAMPLES / 5);

  let outcomes: Outcomes | undefined;
  let unreadyCount = 0;
  async function probe() {
    for (const { url } of programs) if (!(await fetch(`${url}/readyz`)).ok) unreadyCount++;
  }
  const isOver = () => outcomes !== undefined;
  const [floodSeconds, loaded] = await Promise.all([
    secondsOf(async () => (outcomes = await ask<Outcomes>(flood))),
    timeCalls(quietCall, isOver, PAUSE_MS, MAX_SAMPLES),
    timeCalls(() => probe().then(() => sleep(SECOND / 2)), isOver, PAUSE_MS),
  ]);
  const { cpuSeconds } = freshet.programs.feeds;
  const cpuAtEnd = await cpuSeconds();
  await sleep(2 * SECOND);
  return {
    slowdown: median(loaded) / median(usual),
    usualMs: median(usual),
    loadedMs: median(loaded),
    slowestMs: Math.max(...loaded),
    peakMb: Math.max(...(await Promise.all(programs.map(async (program) => (await program.memory()).peakMb)))),
    unreadyCount,
    floodSeconds,
    cpuSecondsAfterwards: (await cpuSeconds()) - cpuAtEnd,
    outcomes,
  };
}

export async function fairness(rig: Rig): Promise<Result> {
  const cases: Record<string, Awaited<ReturnType<typeof measure>>> = {};
  for (const [name, prepare] of Object.entries(OVERLOADS)) {
    if (rig.cases && !rig.cases.includes(name)) continue;
    progress(`Fairness: ${name}.`);
    cases[name] = await withRig({ ...rig, label: name }, (inner) => measure(inner, prepare));
  }
  const margins = Object.values(cases).flatMap(({ slowdown, peakMb, unreadyCount }) =>
    unreadyCount > 0 ? 0 : [MAX_SLOWDOWN / slowdown, MAX_MB / peakMb],
  );
  return {
    ratio: Math.min(...margins),
    target: 1,
    rounds: 1,
    work: `Members overload new services in each of these ways, while a quiet account makes calls. The ratio is the least margin: of its median call within ${MAX_SLOWDOWN} times the usual, and of a service's peak within ${MAX_MB} MB. It is 0 if /readyz ever failed.`,
    ...cases,
  };
}
