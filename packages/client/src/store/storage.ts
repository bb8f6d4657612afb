import { fromBinary, toBinary } from '@bufbuild/protobuf';
import type { Clock } from '@freshet/base/clock';
import { type FeedItem, FeedItemSchema } from '@freshet/proto';
import type { DBSchema, IDBPDatabase } from 'idb';
import { BrowserDatabase, keepLast } from './browser-database.ts';
import type { Timeline } from './timeline.ts';
import type { ItemState } from './types.ts';

const VERSION = 2;
const MAX_LISTS = 30;

type ListKey = [accountKey: string, selectionKey: string];

/** One call of `updateItems` that the server has yet to acknowledge. */
interface StoredMarks {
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

/** Says whether any marks are left. */
async function clearAllButMarks(db: IDBPDatabase<Schema>): Promise<boolean> {
  await db.clear('views');
  return (await db.count('marks')) > 0;
}

/** One IndexedDB database with the lists that were written lately and the unsent marks, so one deletion forgets all. */
export class Storage {
  readonly #db: BrowserDatabase<Schema>;

  constructor(
    name: string,
    private readonly clock: Clock,
  ) {
    this.#db = new BrowserDatabase(name, VERSION, createStores);
  }

  async readList(key: ListKey): Promise<FeedItem[]> {
    return decode(await this.#db.use((db) => db.get('views', key)));
  }

  /** All of an account's lists, the one written last at the end. */
  async readLists(accountKey: string): Promise<{ key: string; items: FeedItem[] }[]> {
    const lists = await this.#db.use((db) => {
      const byTime = db.transaction('views').store.index('writtenAt');
      return Promise.all([byTime.getAllKeys(), byTime.getAll()]);
    });
    const [keys = [], values = []] = lists ?? [];
    return keys.flatMap(([owner, key], index) => (owner === accountKey ? { key, items: decode(values[index]) } : []));
  }

  async writeList(key: ListKey, timeline: Timeline): Promise<void> {
    const items = timeline.map((item) => toBinary(FeedItemSchema, item));
    await this.#db.use(async (db) => {
      if (items.length > 0) await db.put('views', { items, writtenAt: this.clock.now() }, key);
      else await db.delete('views', key);
      await keepLast(db, 'views', 'writtenAt', MAX_LISTS);
    });
  }

  readMarks(accountKey: string): Promise<StoredMarks[] | undefined> {
    return this.#db.use((db) => db.getAllFromIndex('marks', 'accountKey', accountKey));
  }

  /** Gives the key that they are kept under. */
  addMarks(marks: StoredMarks): Promise<number | undefined> {
    return this.#db.use((db) => db.add('marks', marks));
  }

  async deleteMarks(keys: number[]): Promise<void> {
    await this.#db.use((db) => {
      const { store, done } = db.transaction('marks', 'readwrite');
      return Promise.all([...keys.map((key) => store.delete(key)), done]);
    });
  }

  /** Nothing is read or written afterwards. */
  async forget({ keepMarks = false }): Promise<void> {
    if (!globalThis.indexedDB) return;
    await this.#db.giveUp(keepMarks ? clearAllButMarks : undefined);
  }
}
