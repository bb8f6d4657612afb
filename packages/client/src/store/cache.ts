import { fromBinary, toBinary } from '@bufbuild/protobuf';
import { type FeedItem, FeedItemSchema } from '@freshet/proto';
import { type DBSchema, type IDBPDatabase, openDB } from 'idb';

interface Schema extends DBSchema {
  /** Items are kept in the wire format, so that one cached by an older client gains newer fields' defaults. */
  items: { key: [feedLinkId: string, itemId: string]; value: Uint8Array };
}

export interface Change {
  put: readonly FeedItem[];
  remove: readonly FeedItem[];
}

/** The IndexedDB database behind a store. Each operation opens it, so that no idle tab blocks its deletion. */
export class ItemCache {
  readonly #name: string;

  constructor(name: string) {
    this.#name = name;
  }

  read(): Promise<FeedItem[]> {
    return this.#use(async (db) => (await db.getAll('items')).map((bytes) => fromBinary(FeedItemSchema, bytes)));
  }

  /** All or nothing. */
  write({ put, remove }: Change): Promise<unknown> {
    return this.#use((db) => {
      const { store, done } = db.transaction('items', 'readwrite');
      return Promise.all([
        ...put.map((item) => store.put(toBinary(FeedItemSchema, item), [item.feedLinkId, item.id])),
        ...remove.map((item) => store.delete([item.feedLinkId, item.id])),
        done,
      ]);
    });
  }

  clear(): Promise<void> {
    return this.#use((db) => db.clear('items'));
  }

  async #use<T>(work: (db: IDBPDatabase<Schema>) => Promise<T>): Promise<T> {
    const db = await openDB<Schema>(this.#name, 1, { upgrade: (created) => created.createObjectStore('items') });
    try {
      return await work(db);
    } finally {
      db.close();
    }
  }
}
