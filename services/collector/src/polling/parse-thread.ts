import type { Reason } from '@freshet/base/errors';
import { CharsetError, decodeText } from '@freshet/content/charset.ts';
import { advertisedFeeds } from '@freshet/content/feeds/discover.ts';
import { NotAFeedError } from '@freshet/content/feeds/entry.ts';
import { headerLinks } from '@freshet/content/feeds/link-header.ts';
import { NotOpmlError, parseOpml } from '@freshet/content/feeds/opml.ts';
import { type ParseRequest, parseDocument } from './document.ts';

/** An error loses its class on the way out of a thread, so a refusal travels as a value. */
export type Parsed<T> = { value: T } | { refusal: string; reason: Reason };

function orRefusal<T>(parse: () => T, describeMisfit: (misfit: string) => string): Parsed<T> {
  try {
    return { value: parse() };
  } catch (error) {
    if (error instanceof CharsetError) return { refusal: describeMisfit(error.message), reason: 'CHARSET' };
    if (error instanceof NotAFeedError || error instanceof NotOpmlError)
      return { refusal: error.message, reason: error.reason };
    throw error;
  }
}

const feed = (request: ParseRequest) =>
  orRefusal(
    () => parseDocument(request),
    (misfit) => `the feed ${misfit}; set the link's charset to its real encoding`,
  );

export const feeds = (requests: ParseRequest[]) => requests.map(feed);

export const page = (page: Pick<ParseRequest, 'bytes' | 'url' | 'contentType'> & { linkHeader?: string | string[] }) =>
  advertisedFeeds(decodeText(page.bytes, page.contentType), page.url, headerLinks(page.linkHeader, page.url));

export const opml = ({ bytes }: Pick<ParseRequest, 'bytes'>) =>
  orRefusal(
    () => parseOpml(bytes),
    (misfit) => `the file ${misfit}; save it as UTF-8, with no other charset in its XML declaration`,
  );
