import { type Database, type Sealed, sealedColumns } from '@freshet/db';
import { type Column, getTableName, sql } from 'drizzle-orm';
import { ENCRYPTED, type Keyring, LABEL_LENGTH, SecretKeyError } from './keyring.ts';

const BATCH_SIZE = 500;

async function countUnreadable(db: Database, keyring: Keyring, column: Column): Promise<number> {
  const groups = await db.execute<{ label: string; count: string }>(sql`
    select left(${column}, ${LABEL_LENGTH}::int) as label, count(*) from ${column.table}
    where starts_with(${column}, ${ENCRYPTED}) group by 1`);
  return groups.reduce((sum, { label, count }) => sum + (keyring.has(label) ? 0 : Number(count)), 0);
}

async function checkKeys(db: Database, keyring: Keyring): Promise<void> {
  const unreadable: string[] = [];
  for (const column of sealedColumns) {
    const count = await countUnreadable(db, keyring, column);
    if (count > 0) unreadable.push(`${count} in ${getTableName(column.table)}.${column.name}`);
  }
  if (unreadable.length === 0) return;
  const fault = keyring.currentLabel ? 'lacks a key that encrypted some' : 'is not set, but the database has encrypted';
  throw new SecretKeyError(
    `FRESHET_SECRET_KEYS ${fault} secrets (${unreadable.join(', ')}). ` +
      'Add that key to the list. A start encrypts everything with the first key, and only then may the others go.',
  );
}

/** Gives how many rows it rewrote. It waits for a lock only while it holds none, so it cannot deadlock. */
function resealSome(db: Database, keyring: Keyring, column: Column): Promise<number> {
  const stale = sql`
    select ctid as place, ${column} as secret from ${column.table}
    where not starts_with(${column}, ${keyring.currentLabel})`;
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

/**
 * Encrypts every stored secret with the first key, beside any other copies that run or start. If a key is missing,
 * it changes nothing and throws a SecretKeyError.
 */
export async function resealSecrets(db: Database, keyring: Keyring): Promise<void> {
  await checkKeys(db, keyring);
  if (!keyring.currentLabel) return;
  for (const column of sealedColumns) while ((await resealSome(db, keyring, column)) > 0);
}
