import { randomBytes, scrypt } from 'node:crypto';
import type { Logger } from '@freshet/base/log';
import type { Settings } from '@freshet/base/settings';
import {
  arrayOf,
  type Database,
  type DataKeyRow,
  dataKeys,
  type Sealed,
  sealedColumns,
  type Transaction,
} from '@freshet/db';
import { and, type Column, eq, getTableName, inArray, or, sql } from 'drizzle-orm';
import { ENCRYPTED, Keyring, LABEL_LENGTH, SecretKeyError } from './keyring.ts';

// Unless FRESHET_SECRET_KEYS is set, secrets are encrypted under a data key, which is stored once for each admin token
// that may open it. Changing the token then changes no secret, so copies with either token can run side by side.

interface KeyOptions {
  db: Database;
  settings: Pick<Settings, 'secretKeys' | 'adminToken' | 'previousAdminToken'>;
  /** scrypt's N, for a database that has no data key yet. Only tests lower it. */
  scryptCost?: number;
}

/** With three passes, it takes 32 MB and a few tenths of a second. */
const SCRYPT_COST = 2 ** 15;

type Derivation = Pick<DataKeyRow, 'salt' | 'cost'>;

/** The keyring in which `token` wraps data keys. */
function deriveWrapper(token: string, { salt, cost }: Derivation): Promise<Keyring> {
  return new Promise((resolve, reject) =>
    scrypt(token, salt, 32, { N: cost, p: 3, maxmem: 2 ** 30 }, (error, key) =>
      error ? reject(error) : resolve(new Keyring([key.toString('hex')])),
    ),
  );
}

const labelOf = (key: string) => String(new Keyring([key]).currentLabel);

/**
 * Gives the data keys that the tokens open, the one to encrypt with first, and lets both tokens open each of them.
 * `makesKey` says, given how many were opened, whether to put a new one in front.
 */
async function openDataKeys(tx: Transaction, options: KeyOptions, makesKey: (opened: number) => boolean) {
  const { adminToken, previousAdminToken = adminToken } = options.settings;
  await tx.execute(sql`lock table ${dataKeys} in exclusive mode`);
  const rows = await tx.select().from(dataKeys).orderBy(dataKeys.id);
  if (!adminToken || !previousAdminToken || (rows.length === 0 && !makesKey(0))) return [];

  // All rows have the first one's salt, so that a start runs scrypt once for each token.
  const { salt, cost } = rows[0] ?? { salt: randomBytes(16).toString('hex'), cost: options.scryptCost ?? SCRYPT_COST };
  const holders = await Promise.all(
    [...new Set([adminToken, previousAdminToken])].map(async (token) => {
      const wrapper = await deriveWrapper(token, { salt, cost });
      const own = rows.filter((row) => wrapper.canOpen(row.wrapped));
      return { wrapper, own, keys: own.map((row) => wrapper.open(row.wrapped)), isPrevious: token !== adminToken };
    }),
  );
  const keys = [...new Set(holders.flatMap((holder) => holder.keys))];
  if (makesKey(keys.length)) keys.unshift(randomBytes(32).toString('hex'));

  // A copy that has only the outgoing token changes nothing, so that it cannot lock out those that have the new one.
  const isBehind = holders.length === 1 && holders[0]?.own.some((row) => row.isPrevious);
  const dropped = rows.filter((row) => row.isPrevious && !holders.some(({ own }) => own.includes(row)));
  const droppedIds = dropped.filter((row) => keys.map(labelOf).includes(row.label)).map((row) => row.id);
  if (!isBehind) await tx.delete(dataKeys).where(inArray(dataKeys.id, droppedIds));
  for (const { wrapper, own, keys: held, isPrevious } of holders) {
    const ownIds = own.map((row) => row.id);
    if (!isBehind) await tx.update(dataKeys).set({ isPrevious }).where(inArray(dataKeys.id, ownIds));
    for (const key of keys.filter((it) => !held.includes(it))) {
      await tx.insert(dataKeys).values({ label: labelOf(key), wrapped: wrapper.seal(key), salt, cost, isPrevious });
    }
  }
  return keys;
}

/**
 * Encrypts every stored secret that it can with the first key, and gives where the others are. A secret whose admin
 * token was lost is kept as it is. If one needs a key of FRESHET_SECRET_KEYS, it throws a SecretKeyError first.
 */
async function adoptKeyring({ db, settings }: KeyOptions, keyring: Keyring): Promise<string[]> {
  const unreadable = await findUnreadable(db, keyring);
  const dataKeyLabels = (await db.select().from(dataKeys)).map(({ label }) => label);
  const missing = unreadable.filter(({ label }) => !dataKeyLabels.includes(label)).map(({ place }) => place);
  if (missing.length > 0) {
    const fault =
      settings.secretKeys.length > 0 ? 'lacks a key that encrypted some' : 'is not set, but the database has encrypted';
    throw new SecretKeyError(
      `FRESHET_SECRET_KEYS ${fault} secrets (${missing.join(', ')}). ` +
        'Add that key to the list. A start encrypts everything with the first key, and only then may the others go.',
    );
  }
  await resealSecrets(db, keyring);
  return unreadable.map(({ place }) => place);
}

/** The keyring of a copy that is starting. */
export async function loadKeyring(options: KeyOptions & { log: Logger }): Promise<Keyring> {
  const { db, settings, log } = options;
  const needsKey = (opened: number) => opened === 0 && settings.secretKeys.length === 0;
  const opened = await db.transaction((tx) => openDataKeys(tx, options, needsKey));
  const keyring = new Keyring([...settings.secretKeys, ...opened]);
  const unreadable = await adoptKeyring(options, keyring);
  if (unreadable.length > 0) {
    log.warn(
      `some secrets (${unreadable.join(', ')}) were encrypted under another admin token, and what needs them fails; ` +
        'start once with that token as FRESHET_PREVIOUS_ADMIN_TOKEN, or give them again',
    );
  }
  return keyring;
}

/** Moves the secrets to a new data key that only the admin token opens. No copy may be running. */
export async function replaceDataKey(options: KeyOptions): Promise<void> {
  const { db, settings } = options;
  const keys = await db.transaction(async (tx) => {
    const all = await openDataKeys(tx, options, () => true);
    if (all.length > 1) return all;
    throw new SecretKeyError('Neither FRESHET_ADMIN_TOKEN nor FRESHET_PREVIOUS_ADMIN_TOKEN opens a data key.');
  });
  await adoptKeyring(options, new Keyring([...settings.secretKeys, ...keys]));
  const labels = keys.map(labelOf);
  const isOfPrevious = and(inArray(dataKeys.label, labels), eq(dataKeys.isPrevious, true));
  await db.delete(dataKeys).where(or(inArray(dataKeys.label, labels.slice(1)), isOfPrevious));
}

const BATCH_SIZE = 500;

const labelIn = (column: Column) => sql`left(${column}, ${LABEL_LENGTH}::int)`;

/** The keys that encrypted secrets which `keyring` cannot open, with how many of those are in which column. */
async function findUnreadable(db: Database, keyring: Keyring): Promise<{ label: string; place: string }[]> {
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
