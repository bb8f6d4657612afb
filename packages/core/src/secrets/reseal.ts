import { arrayOf, type Database, type Sealed, sealedColumns } from '@freshet/db';
import { type Column, getTableName, sql } from 'drizzle-orm';
import { ENCRYPTED, type Keyring, LABEL_LENGTH } from './keyring.ts';

const BATCH_SIZE = 500;

const labelIn = (column: Column) => sql`left(${column}, ${LABEL_LENGTH}::int)`;

/** The keys that encrypted secrets which `keyring` cannot open, with how many of those are in which column. */
export async function findUnreadable(db: Database, keyring: Keyring): Promise<{ label: string; place: string }[]> {
  const found = [];
  for (const column of sealedColumns) {
    const groups = await db.execute<{ label: string; count: string }>(sql`
      select ${labelIn(column)} as label, count(*) from ${column.table}
      where starts_with(${column}, ${ENCRYPTED}) group by 1`);
    for (const { label, count } of groups.filter((group) => !keyring.labels.includes(group.label))) {
      found.push({ label, place: `${count} in ${getTableName(column.table)}.${column.name}` });
    }
  }
  return found;
}

/** Gives how many rows it rewrote. It waits for a lock only while it holds none, so it cannot deadlock. */
function resealSome(db: Database, keyring: Keyring, column: Column): Promise<number> {
  const stale = sql`
    select ctid as place, ${column} as secret from ${column.table}
    where not starts_with(${column}, ${keyring.currentLabel})
      and (not starts_with(${column}, ${ENCRYPTED}) or ${labelIn(column)} = any(${arrayOf(keyring.labels, 'text')}))`;
  return db.transaction(async (tx) => {
    const lock = tx.execute.bind(tx)<{ place: string; secret: Sealed }>;
    const free = await lock(sql`${stale} limit ${BATCH_SIZE} for no key update skip locked`);
    const rows = free.length > 0 ? free : await lock(sql`${stale} limit 1 for no key update`);
    if (rows.length === 0) return 0;
    const resealed = rows.map(({ place, secret }) => ({ place, secret: keyring.seal(keyring.open(secret)) }));
    await tx.execute(sql`
      update ${column.table} set ${sql.identifier(column.name)} = resealed.secret
      from json_to_recordset(${JSON.stringify(resealed)}::json) as resealed(place tid, secret text)
      where ${column.table}.ctid = resealed.place`);
    return rows.length;
  });
}

/** Encrypts every secret that it can open with the first key, beside any other copies that run or start. */
export async function resealSecrets(db: Database, keyring: Keyring): Promise<void> {
  if (!keyring.currentLabel) return;
  for (const column of sealedColumns) while ((await resealSome(db, keyring, column)) > 0);
}
