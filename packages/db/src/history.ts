import { randomInt } from 'node:crypto';
import type { Sql } from 'postgres';
import { isOneOfTables, tableNames } from './catalog.ts';

// A database that was restored, or a standby that took over, has forgotten the last ids and log positions that were
// given out, and bears no sure sign of it. So whenever that may have happened, both go on from a number that the clock
// gives, which is past any that were lost.

/** A failover or a copy of the files starts another server process, and a dump is loaded into new files. */
const INCARNATION = `concat_ws(' ',
  extract(epoch from pg_postmaster_start_time()),
  (select oid from pg_database where datname = current_database()),
  pg_relation_filenode('change_log_head'))`;

/** Faster than ids or positions are given out, and yet under 1e14 until the year 2286. */
const NUMBERS_PER_SECOND = 10_000;

/** If the clock is behind, a step of random length makes it unlikely that two histories meet. */
const numberAfter = (last: number, byClock: number) => (byClock > last ? byClock : last + randomInt(1e6, 1e8));

/** Moves ids and the change log past whatever the database may have lost. Call it before a new connection is used. */
export async function skipLostHistory(client: Sql): Promise<void> {
  const isOtherIncarnation = `from change_log_head where incarnation is distinct from ${INCARNATION}`;
  if ((await client.unsafe(`select ${isOtherIncarnation}`)).length === 0) return;

  await client.begin('isolation level read committed', async (tx) => {
    const [head] = await tx.unsafe<{ position: number; isUsed: boolean; byClock: number }[]>(`
      select position::float8, incarnation is not null as "isUsed",
        floor(extract(epoch from clock_timestamp()) * ${NUMBERS_PER_SECOND})::float8 as "byClock"
      ${isOtherIncarnation} for update`);
    // Another copy came first.
    if (!head) return;
    await tx.unsafe(`update change_log_head set incarnation = ${INCARNATION}`);
    if (!head.isUsed) return;

    const position = numberAfter(head.position, head.byClock);
    await tx`insert into change_log_gaps (after, before) values (${head.position}, ${position})`;
    await tx`update change_log_head set position = ${position}`;
    const sequences = await tx<{ id: number; last: number }[]>`
      select seqrelid as id, coalesce(pg_sequence_last_value(seqrelid), 0)::float8 as last
      from pg_sequence join pg_depend on objid = seqrelid and classid = 'pg_class'::regclass
      where refobjid ${isOneOfTables(tx, tableNames)}`;
    for (const { id, last } of sequences) await tx`select setval(${id}::oid, ${numberAfter(last, head.byClock)})`;
  });
}
