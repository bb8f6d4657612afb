import { arrayOf, hostLanes } from '@freshet/db';
import type { LaneName } from '@freshet/net';
import { type SQL, type SQLWrapper, sql } from 'drizzle-orm';

// The SQL that keeps a claim fair: a host with thousands of due tasks gets its share of the slots and no more.

export interface FreeSlots {
  free: number;
  perHost: number;
  /** Tasks under way, by host. */
  busy: Map<string, number>;
}

export const fullHosts = ({ busy, perHost }: FreeSlots): string[] =>
  [...busy].filter(([, count]) => count >= perHost).map(([host]) => host);

export const mayTakeHost = (slots: FreeSlots, host: SQLWrapper): SQL =>
  sql`${host} <> all(${arrayOf(fullHosts(slots), 'text')})`;

export const isHostPaused = (lane: LaneName, host: SQLWrapper, now: number): SQL =>
  sql`${host} in (select host from ${hostLanes} where lane = ${lane} and paused_until > ${now})`;

/** An array of the ids among `candidates` (id, host, rank) that keep each host within its share, lowest rank first. */
export const withinSlots = ({ busy, perHost }: FreeSlots, candidates: SQL): SQL => sql`array(
  select id from (
    select id, host, row_number() over (partition by host order by rank) as nth from (${candidates}) candidates
  ) ranked
  where nth + coalesce((${JSON.stringify(Object.fromEntries(busy))}::jsonb ->> host)::int, 0) <= ${perHost}
)`;
