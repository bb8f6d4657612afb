import { decodeText } from '@freshet/content/charset.ts';
import { advertisedFeeds } from '@freshet/content/feeds/discover.ts';
import { NotAFeedError } from '@freshet/content/feeds/feed.ts';
import type { HeaderLink } from '@freshet/content/feeds/link-header.ts';
import { NotOpmlError, parseOpml } from '@freshet/content/feeds/opml.ts';
import { type ReadRequest, readDocument } from './document.ts';

/** An error loses its class on the way out of a thread, so a refusal travels as a value. */
export type Parsed<T> = { value: T } | { refusal: string };

function orRefusal<T>(parse: () => T): Parsed<T> {
  try {
    return { value: parse() };
  } catch (error) {
    if (error instanceof NotAFeedError || error instanceof NotOpmlError) return { refusal: error.message };
    throw error;
  }
}

export const feed = (request: ReadRequest) => orRefusal(() => readDocument(request));

export const page = ({
  bytes,
  url,
  contentType,
  links,
}: Pick<ReadRequest, 'bytes' | 'url' | 'contentType'> & { links: HeaderLink[] }) =>
  advertisedFeeds(decodeText(bytes, contentType), url, links);

export const opml = ({ bytes }: Pick<ReadRequest, 'bytes'>) => orRefusal(() => parseOpml(bytes));
