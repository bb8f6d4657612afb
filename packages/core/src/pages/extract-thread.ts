import { extractArticle } from '@freshet/content/articles/article.ts';
import { CharsetError, decodePage } from '@freshet/content/charset.ts';

export interface Page {
  bytes: Uint8Array;
  url: string;
  contentType: string | undefined;
}

export function extract({ bytes, url, contentType }: Page) {
  try {
    return extractArticle(decodePage(bytes, contentType), url);
  } catch (error) {
    // An error loses its class on the way out of a thread.
    if (error instanceof CharsetError) return { misfit: error.message };
    throw error;
  }
}
