import type { FetchArticleContentResponse } from '@freshet/client';
import { type DBSchema, deleteDB, type IDBPDatabase, openDB } from 'idb';

const MAX_ARTICLES = 200;

export type Article = Pick<
  FetchArticleContentResponse,
  'url' | 'title' | 'author' | 'contentHtml' | 'source' | 'pageError' | 'pageErrorDetail'
>;

interface Schema extends DBSchema {
  articles: { key: string; value: { article: Article; readAt: number }; indexes: { readAt: number } };
}

/** The articles that were read last, by item id. Where the browser refuses storage it keeps none. */
export class ArticleCache {
  readonly #name: string;
  #isDeleted = false;

  constructor(name: string) {
    this.#name = name;
  }

  async get(itemId: string): Promise<Article | undefined> {
    return (await this.#use((db) => db.get('articles', itemId)))?.article;
  }

  async put(
    itemId: string,
    { url, title, author, contentHtml, source, pageError, pageErrorDetail }: Article,
  ): Promise<void> {
    const article = { url, title, author, contentHtml, source, pageError, pageErrorDetail };
    await this.#use(async (db) => {
      await db.put('articles', { article, readAt: Date.now() }, itemId);
      const oldestFirst = await db.getAllKeysFromIndex('articles', 'readAt');
      for (const stale of oldestFirst.slice(0, -MAX_ARTICLES)) await db.delete('articles', stale);
    });
  }

  /** Nothing is read or written afterwards, since opening the database would make it again. */
  async delete(): Promise<void> {
    this.#isDeleted = true;
    await deleteDB(this.#name);
  }

  /** Opens the database for one operation, so that no idle tab blocks its deletion. */
  async #use<T>(work: (db: IDBPDatabase<Schema>) => Promise<T>): Promise<T | undefined> {
    if (this.#isDeleted) return undefined;
    try {
      const db = await openDB<Schema>(this.#name, 1, {
        upgrade: (created) => created.createObjectStore('articles').createIndex('readAt', 'readAt'),
      });
      return await work(db).finally(() => db.close());
    } catch (cause) {
      console.warn('The browser does not keep articles:', cause);
      return undefined;
    }
  }
}
