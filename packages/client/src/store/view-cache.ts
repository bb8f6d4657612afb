import { fromBinary, toBinary } from '@bufbuild/protobuf';
import type { Clock } from '@freshet/base/clock';
import { FeedItemSchema } from '@freshet/proto';
import { type DBSchema, deleteDB, type IDBPDatabase } from 'idb';
import { type Cache, withDatabase } from './cache.ts';

const MAX_VIEWS = 30;
const MAX_ITEMS_PER_VIEW = 500;

type Key = [accountKey: string, viewKey: string];

interface Schema extends DBSchema {
  views: { key: Key; value: { items: Uint8Array[]; writtenAt: number }; indexes: { writtenAt: number } };
}

/** A database with the start of each view that was written lately, so that one deletion forgets them all. */
export class ViewCache {
  readonly #name: string;
  readonly #clock: Clock;
  #isDeleted = false;

  constructor(name: string, clock: Clock) {
    this.#name = name;
    this.#clock = clock;
  }

  of(key: Key): Cache {
    return {
      read: async () => {
        const view = await this.#use((db) => db.get('views', key));
        return view?.items.map((bytes) => fromBinary(FeedItemSchema, bytes)) ?? [];
      },
      write: ({ all }) => {
        const items = all.slice(0, MAX_ITEMS_PER_VIEW).map((item) => toBinary(FeedItemSchema, item));
        return this.#use(async (db) => {
          await db.put('views', { items, writtenAt: this.#clock.now() }, key);
          const oldestFirst = await db.getAllKeysFromIndex('views', 'writtenAt');
          for (const stale of oldestFirst.slice(0, -MAX_VIEWS)) await db.delete('views', stale);
        });
      },
      clear: () => this.#use((db) => db.delete('views', key)),
    };
  }

  /** Deletes the database. Nothing is read or written afterwards, since opening it would make it again. */
  async delete(): Promise<void> {
    this.#isDeleted = true;
    if (globalThis.indexedDB) await deleteDB(this.#name);
  }

  async #use<T>(work: (db: IDBPDatabase<Schema>) => Promise<T>): Promise<T | undefined> {
    if (this.#isDeleted) return undefined;
    const create = (db: IDBPDatabase<Schema>) => db.createObjectStore('views').createIndex('writtenAt', 'writtenAt');
    return withDatabase<Schema, T>(this.#name, create, work);
  }
}
