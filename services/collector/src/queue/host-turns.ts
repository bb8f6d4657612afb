import { arrayOf, hostLanes, tasks, timeParam } from '@freshet/db';
import type { HostLimiter, LaneName } from '@freshet/net';
import { type Placeholder, type SQL, type SQLWrapper, sql } from 'drizzle-orm';
import type { QueueContext } from './lookout.ts';
import type { TaskQueue } from './task-queue.ts';

/** How many of the tasks queued last count as new. */
const NEW_TASKS = 200;

/** Those of a limiter's narrowed hosts that can take nothing more. */
export const fullHosts = (narrowed: Map<string, number>): string[] =>
  [...narrowed].filter(([, spare]) => spare <= 0).map(([host]) => host);

/** Whether a 429 has paused the host, on any copy. */
export const isHostPaused = (lane: LaneName, host: SQLWrapper, now: number | Placeholder): SQL =>
  sql`${host} in (select host from ${hostLanes} where lane = ${lane} and paused_until > extract(epoch from ${timeParam(now)}) * 1000)`;

/** Deals `free` slots to the hosts, one each in turn, for as long as any can take another. */
function dealSlots(hosts: string[], free: number, spareOf: (host: string) => number): Map<string, number> {
  const dealt = new Map<string, number>();
  let left = free;
  for (let round = 1, takers = hosts; left > 0 && takers.length > 0; round++) {
    takers = takers.filter((host) => spareOf(host) >= round).slice(0, left);
    for (const host of takers) dealt.set(host, round);
    left -= takers.length;
  }
  return dealt;
}

/** The hosts that have ready tasks. It steps through the index from each to the next, however many tasks they have. */
function hostsAfter(isReady: SQL, start: string | undefined): SQL {
  const firstHost = (condition: SQL) =>
    sql`(select host from ${tasks} where ${isReady} and ${condition} order by host limit 1)`;
  return sql`(
    with recursive walk(host) as (
      select ${firstHost(start === undefined ? sql`true` : sql`host > ${start}`)}
      union all select ${firstHost(sql`host > walk.host`)} from walk where walk.host is not null
    ) select host from walk where host is not null)`;
}

/**
 * Shares a queue's slots among hosts. They take turns in the order of their names, so one with a million tasks gets
 * no more than one with ten. Up to half of the slots go first to idle hosts with new tasks, so that a backlog across
 * thousands of hosts, as after a huge import, does not hold up what is queued after it.
 */
export function hostTurns({ db, clock }: QueueContext, { isReady, leases }: TaskQueue, hosts: HostLimiter) {
  let lastServed: string | undefined;
  let claims = 0;

  /** A query that selects and locks up to `free` tasks, or nothing when no host can take one. */
  return async (free: number): Promise<SQL | undefined> => {
    const full = arrayOf(fullHosts(hosts.narrowed()), 'text');
    const isOpen = sql`host <> all(${full}) and not ${isHostPaused('background', sql`host`, clock.now())}`;
    const [row] = await db.execute<{ with_new_tasks: string[] | null; in_turn: string[] | null }>(sql`
      select (
        select json_agg(host order by position desc) from (
          select host, position from ${tasks} where ${isReady} order by position desc limit ${NEW_TASKS}
        ) newest where ${isOpen}
      ) as with_new_tasks, (
        select json_agg(host) from (
          select host from (${hostsAfter(isReady, lastServed)} union all ${hostsAfter(isReady, undefined)}) hosts
          where ${isOpen} limit ${free}
        ) next
      ) as in_turn`);
    const inTurn = [...new Set(row?.in_turn)];

    // An odd slot goes to each side by turns.
    const half = (free + (claims++ % 2)) >> 1;
    const first = [...new Set(row?.with_new_tasks)].filter((host) => hosts.underWay(host) === 0).slice(0, half);
    const dealt = dealSlots([...new Set([...first, ...inTurn])], free, (host) => hosts.spare(host));
    if (dealt.size === 0) return undefined;
    const firstPassedOver = inTurn.findIndex((host) => !dealt.has(host));
    lastServed = inTurn[(firstPassedOver < 0 ? inTurn.length : firstPassedOver) - 1] ?? lastServed;

    const isOfHost = sql`${isReady} and ${tasks.host} = dealt.host`;
    return sql`
      select newest.subject_id
      from unnest(${arrayOf([...dealt.keys()], 'text')}, ${arrayOf([...dealt.values()], 'bigint')}) as dealt(host, slots)
      cross join lateral (${leases.pick(isOfHost, { count: sql`dealt.slots`, orderBy: sql`subject_time desc` })}) newest`;
  };
}
