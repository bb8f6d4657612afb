import { arrayOf, tasks } from '@freshet/db';
import { type SQL, sql } from 'drizzle-orm';
import type { CollectorOptions } from '../options.ts';
import { type FreeSlots, isHostPaused } from './free-slots.ts';
import type { SilentHosts } from './silent-hosts.ts';
import type { LeasedTask, TaskQueue } from './task-queue.ts';

/** How many of the tasks queued last count as new. */
const NEW_TASKS = 200;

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

/**
 * Shares a queue's slots among hosts. They take turns in the order of their names, so one with a million tasks gets
 * no more than one with ten. Up to half of the slots go first to idle hosts with new tasks, so that a backlog across
 * thousands of hosts, as after a huge import, does not hold up what is queued after it.
 */
export class HostTurns {
  #lastServed: string | undefined;
  #claims = 0;

  constructor(
    private readonly context: Pick<CollectorOptions, 'db' | 'clock'>,
    private readonly queue: TaskQueue,
    private readonly silentHosts: SilentHosts,
  ) {}

  async claim({ free, perHost, busy }: FreeSlots): Promise<LeasedTask[]> {
    const now = this.context.clock.now();
    const spareOf = (host: string) => (this.silentHosts.limitOf(host, now) ?? perHost) - (busy.get(host) ?? 0);
    const full = [...busy.keys(), ...this.silentHosts.names].filter((host) => spareOf(host) <= 0);
    const { withNewTasks, inTurn } = await this.#findHosts(full, free, now);

    // An odd slot goes to each side by turns.
    const half = (free + (this.#claims++ % 2)) >> 1;
    const first = withNewTasks.filter((host) => !busy.has(host)).slice(0, half);
    const dealt = dealSlots([...new Set([...first, ...inTurn])], free, spareOf);
    if (dealt.size === 0) return [];
    const firstPassedOver = inTurn.findIndex((host) => !dealt.has(host));
    this.#lastServed = inTurn[(firstPassedOver < 0 ? inTurn.length : firstPassedOver) - 1] ?? this.#lastServed;

    return this.queue.lease(sql`
      select newest.subject_id
      from unnest(${arrayOf([...dealt.keys()], 'text')}, ${arrayOf([...dealt.values()], 'bigint')}) as dealt(host, slots)
      cross join lateral (
        select subject_id from ${tasks} where ${this.queue.isReady} and ${tasks.host} = dealt.host
        order by subject_time desc limit dealt.slots for update skip locked
      ) newest`);
  }

  async #findHosts(full: string[], count: number, now: number) {
    const isOpen = sql`host <> all(${arrayOf(full, 'text')}) and not ${isHostPaused('background', sql`host`, now)}`;
    const [row] = await this.context.db.execute<{ with_new_tasks: string[] | null; in_turn: string[] | null }>(sql`
      select (
        select json_agg(host order by position desc) from (
          select host, position from ${tasks} where ${this.queue.isReady} order by position desc limit ${NEW_TASKS}
        ) newest where ${isOpen}
      ) as with_new_tasks, (
        select json_agg(host) from (
          select host from (${this.#hostsAfter(this.#lastServed)} union all ${this.#hostsAfter(undefined)}) hosts
          where ${isOpen} limit ${count}
        ) next
      ) as in_turn`);
    return { withNewTasks: [...new Set(row?.with_new_tasks)], inTurn: [...new Set(row?.in_turn)] };
  }

  /** The hosts that have ready tasks. It steps through the index from each to the next, however many tasks they have. */
  #hostsAfter(start: string | undefined): SQL {
    const firstHost = (condition: SQL) =>
      sql`(select host from ${tasks} where ${this.queue.isReady} and ${condition} order by host limit 1)`;
    return sql`(
      with recursive walk(host) as (
        select ${firstHost(start === undefined ? sql`true` : sql`host > ${start}`)}
        union all select ${firstHost(sql`host > walk.host`)} from walk where walk.host is not null
      ) select host from walk where host is not null)`;
  }
}
