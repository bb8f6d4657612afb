import { fromBinary, toBinary } from '@bufbuild/protobuf';
import type { Clock } from '@freshet/base/clock';
import { type FeedItem, FeedItemSchema } from '@freshet/proto';
import { type DBSchema, deleteDB, type IDBPDatabase, openDB } from 'idb';
import type { Timeline } from './timeline.ts';
import type { ItemState } from './types.ts';

const VERSION = 2;
const MAX_LISTS = 30;

export type ListKey = [accountKey: string, selectionKey: string];

/** One call of `updateItems` that the server has yet to acknowledge. */
export interface StoredMarks {
  /** Grows in the order in which they were made, in whichever tab. */
  key?: number;
  accountKey: string;
  itemIds: readonly string[];
  state: ItemState;
}

interface Schema extends DBSchema {
  /** Items are kept in the wire format, so that one cached by an older client gains newer fields' defaults. */
  views: { key: ListKey; value: { items: Uint8Array[]; writtenAt: number }; indexes: { writtenAt: number } };
  marks: { key: number; value: StoredMarks; indexes: { accountKey: string } };
}

const decode = (list: { items: Uint8Array[] } | undefined) =>
  list?.items.map((bytes) => fromBinary(FeedItemSchema, bytes)) ?? [];

function createStores(db: IDBPDatabase<Schema>): void {
  // Whatever was there is a cache, which the next listing fills again.
  for (const name of [...db.objectStoreNames]) db.deleteObjectStore(name);
  db.createObjectStore('views').createIndex('writtenAt', 'writtenAt');
  db.createObjectStore('marks', { keyPath: 'key', autoIncrement: true }).createIndex('accountKey', 'accountKey');
}

/** One IndexedDB database with the lists that were written lately and the unsent marks, so one deletion forgets all. */
export class Storage {
  readonly #name: string;
  readonly #clock: Clock;
  #isForgotten = false;

  constructor(name: string, clock: Clock) {
    this.#name = name;
    this.#clock = clock;
  }

  async readList(key: ListKey): Promise<FeedItem[]> {
    return decode(await this.#use((db) => db.get('views', key)));
  }

  /** All of an account's lists, the one written last at the end. */
  async readLists(accountKey: string): Promise<{ key: string; items: FeedItem[] }[]> {
    const lists = await this.#use((db) => {
      const byTime = db.transaction('views').store.index('writtenAt');
      return Promise.all([byTime.getAllKeys(), byTime.getAll()]);
    });
    const [keys = [], values = []] = lists ?? [];
    return keys.flatMap(([owner, key], index) => (owner === accountKey ? { key, items: decode(values[index]) } : []));
  }

  async writeList(key: ListKey, timeline: Timeline): Promise<void> {
    const items = timeline.map((item) => toBinary(FeedItemSchema, item));
    await this.#use(async (db) => {
      await (items.length > 0
        ? db.put('views', { items, writtenAt: this.#clock.now() }, key)
        : db.delete('views', key));
      const oldestFirst = await db.getAllKeysFromIndex('views', 'writtenAt');
      for (const stale of oldestFirst.slice(0, -MAX_LISTS)) await db.delete('views', stale);
    });
  }

  readMarks(accountKey: string): Promise<StoredMarks[] | undefined> {
    return this.#use((db) => db.getAllFromIndex('marks', 'accountKey', accountKey));
  }

  /** Gives the key that they are kept under. */
  addMarks(marks: StoredMarks): Promise<number | undefined> {
    return this.#use((db) => db.add('marks', marks));
  }

  async deleteMarks(keys: number[]): Promise<void> {
    await this.#use((db) => {
      const { store, done } = db.transaction('marks', 'readwrite');
      return Promise.all([...keys.map((key) => store.delete(key)), done]);
    });
  }

  /** Nothing is read or written afterwards, since opening the database would make it again. */
  async forget({ keepMarks = false }): Promise<void> {
    if (!globalThis.indexedDB) return;
    const kept = keepMarks && this.#use((db) => db.clear('views').then(() => db.count('marks')));
    this.#isForgotten = true;
    if (!(await kept)) await deleteDB(this.#name);
  }

  /** Opens the database for one operation, so that no idle tab blocks its deletion. */
  async #use<T>(work: (db: IDBPDatabase<Schema>) => Promise<T>): Promise<T | undefined> {
    if (this.#isForgotten) return undefined;
    const db = await openDB<Schema>(this.#name, VERSION, { upgrade: createStores });
    return work(db).finally(() => db.close());
  }
}
