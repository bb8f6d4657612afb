import { extractArticle } from '@freshet/content/articles/article.ts';
import { decodeText } from '@freshet/content/charset.ts';

export interface Page {
  bytes: Uint8Array;
  url: string;
  contentType: string | undefined;
}

export const extract = ({ bytes, url, contentType }: Page) => extractArticle(decodeText(bytes, contentType), url);
