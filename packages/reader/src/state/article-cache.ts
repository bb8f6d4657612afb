import type { FetchArticleContentResponse } from '@freshet/client';
import { BrowserDatabase, keepLast } from '@freshet/client/browser-database';
import type { DBSchema } from 'idb';

const MAX_ARTICLES = 200;

export type Article = Pick<
  FetchArticleContentResponse,
  'url' | 'title' | 'author' | 'contentHtml' | 'source' | 'pageError' | 'pageErrorDetail'
>;

interface Schema extends DBSchema {
  articles: { key: string; value: { article: Article; readAt: number }; indexes: { readAt: number } };
}

const warn = (cause: unknown) => void console.warn('The browser does not keep articles:', cause);

/** The articles that were read last, by item id. Where the browser refuses storage it keeps none. */
export class ArticleCache {
  readonly #db: BrowserDatabase<Schema>;

  constructor(name: string) {
    this.#db = new BrowserDatabase(name, 1, (db) => db.createObjectStore('articles').createIndex('readAt', 'readAt'));
  }

  async get(itemId: string): Promise<Article | undefined> {
    return (await this.#db.use((db) => db.get('articles', itemId)).catch(warn))?.article;
  }

  async put(itemId: string, fetched: Article): Promise<void> {
    const { url, title, author, contentHtml, source, pageError, pageErrorDetail } = fetched;
    const article = { url, title, author, contentHtml, source, pageError, pageErrorDetail };
    const storing = this.#db.use(async (db) => {
      await db.put('articles', { article, readAt: Date.now() }, itemId);
      await keepLast(db, 'articles', 'readAt', MAX_ARTICLES);
    });
    await storing.catch(warn);
  }

  delete(): Promise<void> {
    return this.#db.giveUp();
  }
}
