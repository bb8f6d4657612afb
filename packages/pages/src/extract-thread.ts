import { decodeText } from '@freshet/fetch/charset';
import { extractArticle } from './extract/article.ts';

export interface Page {
  bytes: Uint8Array;
  url: string;
  contentType: string | undefined;
}

export const extract = ({ bytes, url, contentType }: Page) => extractArticle(decodeText(bytes, contentType), url);
