import { type DBSchema, deleteDB, type IDBPDatabase, type IndexNames, openDB, type StoreNames } from 'idb';

/** An IndexedDB database that is open only during an operation, so that no idle tab blocks its deletion. */
export class BrowserDatabase<Schema extends DBSchema> {
  #isGivenUp = false;

  constructor(
    private readonly name: string,
    private readonly version: number,
    private readonly upgrade: (db: IDBPDatabase<Schema>) => void,
  ) {}

  /** Gives undefined once the database has been given up. */
  async use<T>(work: (db: IDBPDatabase<Schema>) => Promise<T>): Promise<T | undefined> {
    if (this.#isGivenUp) return undefined;
    const db = await openDB<Schema>(this.name, this.version, { upgrade: this.upgrade });
    return work(db).finally(() => db.close());
  }

  /** Deletes it, unless `keep` gives true. Nothing is read or written afterwards, since opening would make it again. */
  async giveUp(keep?: (db: IDBPDatabase<Schema>) => Promise<boolean>): Promise<void> {
    const isKept = keep && this.use(keep);
    this.#isGivenUp = true;
    if (!(await isKept)) await deleteDB(this.name);
  }
}

/** Deletes all but the `count` values of a store that come last in an index. */
export async function keepLast<Schema extends DBSchema, Store extends StoreNames<Schema>>(
  db: IDBPDatabase<Schema>,
  store: Store,
  index: IndexNames<Schema, Store>,
  count: number,
): Promise<void> {
  for (const key of (await db.getAllKeysFromIndex(store, index)).slice(0, -count)) await db.delete(store, key);
}
