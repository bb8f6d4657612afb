import LinkHeader from 'http-link-header';
import { urlField } from './fields.ts';

/** A link of a `Link` header, under the names that a `<link>` tag uses. It has one `rel`, in lower case. */
export type HeaderLink = Record<'href' | 'rel' | 'type' | 'title', string>;

function referencesIn(header: string): LinkHeader.Reference[] {
  try {
    return LinkHeader.parse(header).refs;
  } catch {
    // A malformed header takes nothing from the body that it came with.
    return [];
  }
}

/** The links that a `Link` header gives for the response itself. One with an `anchor` is about something else. */
export function headerLinks(header: string | string[] | undefined, responseUrl: string): HeaderLink[] {
  return referencesIn([header ?? []].flat().join(', ')).flatMap(({ uri, rel, type = '', title = '', anchor }) => {
    const href = urlField(uri, responseUrl);
    return href && rel && !anchor ? { href, rel: rel.toLowerCase(), type, title } : [];
  });
}
