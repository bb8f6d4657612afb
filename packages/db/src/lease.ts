import { randomUUID } from 'node:crypto';
import { eq, type Placeholder, type SQL, sql } from 'drizzle-orm';
import type { PgColumn, PgTable, PgUpdateSetSource } from 'drizzle-orm/pg-core';
import type { Queryable } from './client.ts';
import { all, arrayOf, intervalOf, isOneOf, timeParam } from './recordset.ts';
import { fetchLeases } from './schema/coordination.ts';

// A lease is one copy's claim on a row. It lapses if the copy dies, and its token then keeps that copy from writing.

/** A table with `leaseColumns`. */
type LeasedTable = PgTable & { leaseToken: PgColumn; leasedUntil: PgColumn };

/** A row's key, with the token under which it was leased. */
export interface Held {
  id: number;
  leaseToken: string | null;
}

/** Writing these ends a row's lease, whoever holds it. */
export const NO_LEASE = { leaseToken: null, leasedUntil: null };

const hasLapsed = ({ leasedUntil }: LeasedTable, now: number | Placeholder): SQL =>
  sql`(${leasedUntil} is null or ${leasedUntil} <= ${timeParam(now)})`;

/** The leases on a table's rows. */
export class Leases<Table extends LeasedTable> {
  constructor(
    private readonly table: Table,
    /** A number that tells a row from the others in `scope`. */
    private readonly key: PgColumn,
    /** How long a crashed copy's rows wait for another. */
    readonly duration: number,
    private readonly scope?: SQL,
  ) {}

  isFree(now: number | Placeholder): SQL {
    return hasLapsed(this.table, now);
  }

  /** Those of these rows whose leases have not been ended, or gone to another copy. */
  areHeld(held: Held[]): SQL {
    const ids = held.map((row) => row.id);
    const tokens = [...new Set(held.flatMap((row) => row.leaseToken ?? []))];
    const hasToken = sql`${this.table.leaseToken}::text = any(${arrayOf(tokens, 'text')})`;
    return all(this.scope, isOneOf(this.key, ids), hasToken);
  }

  /** Selects the keys of the rows that match, and locks them. Rows that others have locked are passed over. */
  pick(where: SQL, first?: { count: number | SQL; orderBy: SQL | PgColumn }): SQL {
    const limit = first && sql`order by ${first.orderBy} limit ${first.count}`;
    return sql`select ${this.key} from ${this.table} where ${all(this.scope, where)} ${limit} for update skip locked`;
  }

  /** Whether a row's key is among those that `picked` selects. */
  isPicked(picked: SQL): SQL {
    return all(this.scope, sql`${this.key} = any(array(${picked}))`);
  }

  /** Leases the free rows that `picked` selects and locks. The caller adds `returning`. */
  take(db: Queryable, now: number | Placeholder, picked: SQL, changes: PgUpdateSetSource<Table> = {}) {
    const leasedUntil = sql`${timeParam(now)} + ${intervalOf(this.duration)}`;
    // As a subquery it is run once, so the rows share a token.
    const leaseToken = sql`(select gen_random_uuid())`;
    return this.#update(db, this.isPicked(picked), { ...changes, leaseToken, leasedUntil });
  }

  /** Gives the rows that are still held their whole time again. */
  renew(db: Queryable, now: number, held: Held[], changes: PgUpdateSetSource<Table> = {}) {
    return this.#update(db, this.areHeld(held), { ...changes, leasedUntil: new Date(now + this.duration) });
  }

  /** The same for many rows. It waits for no lock, so it cannot deadlock with those who are saving their work. */
  async renewUnlocked(db: Queryable, now: number, held: Held[]): Promise<void> {
    const unlocked = this.isPicked(this.pick(this.areHeld(held)));
    if (held.length > 0) await this.#update(db, unlocked, { leasedUntil: new Date(now + this.duration) });
  }

  /** Stores `changes` and gives the row back, if it is still held. With `leasedUntil`, nobody takes it before then. */
  async release(db: Queryable, held: Held, changes: PgUpdateSetSource<Table> = {}): Promise<void> {
    await this.#update(db, this.areHeld([held]), { ...NO_LEASE, ...changes });
  }

  #update(db: Queryable, where: SQL, changes: object) {
    return db.update(this.table).set(changes).where(where);
  }
}

/** Leases a download, which has no row of its own. Gives the function that ends that, or nothing while another holds it. */
export async function leaseFetch(db: Queryable, key: string, now: number, duration: number) {
  const lease = { leaseToken: randomUUID(), leasedUntil: new Date(now + duration) };
  const { count } = await db
    .insert(fetchLeases)
    .values({ key, ...lease })
    .onConflictDoUpdate({ target: fetchLeases.key, set: lease, setWhere: hasLapsed(fetchLeases, now) })
    .prepare('take_fetch_lease')
    .execute();
  if (count === 0) return undefined;
  const isHeld = all(eq(fetchLeases.key, key), eq(fetchLeases.leaseToken, lease.leaseToken));
  return async () => void (await db.delete(fetchLeases).where(isHeld).prepare('end_fetch_lease').execute());
}

/** Has transactions take turns, on all copies, at work that has no row to lock. The turn lasts until commit. */
export const turnAt = (work: 'migrations' | 'moves' | 'stories'): string =>
  `select pg_advisory_xact_lock(hashtextextended('freshet ${work}', 0))`;
