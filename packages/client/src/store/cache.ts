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
  /** The whole list after the change, in order. */
  all: readonly FeedItem[];
}

/** Where one account's copy of one list is kept. */
export interface Cache {
  read(): Promise<FeedItem[]>;
  /** All or nothing. */
  write(change: Change): Promise<unknown>;
  clear(): Promise<unknown>;
}

/** Opens a database for one operation, so that no idle tab blocks its deletion. */
export async function withDatabase<Stores, T>(
  name: string,
  create: (db: IDBPDatabase<Stores>) => void,
  work: (db: IDBPDatabase<Stores>) => Promise<T>,
): Promise<T> {
  const db = await openDB<Stores>(name, 1, { upgrade: create });
  try {
    return await work(db);
  } finally {
    db.close();
  }
}

/** A database that holds one list whole, with a record for each item. */
export class ItemCache implements Cache {
  readonly #name: string;

  constructor(name: string) {
    this.#name = name;
  }

  read(): Promise<FeedItem[]> {
    return this.#use(async (db) => (await db.getAll('items')).map((bytes) => fromBinary(FeedItemSchema, bytes)));
  }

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

  #use<T>(work: (db: IDBPDatabase<Schema>) => Promise<T>): Promise<T> {
    return withDatabase<Schema, T>(this.#name, (db) => db.createObjectStore('items'), work);
  }
}
