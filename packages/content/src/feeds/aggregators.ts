import { decodeHTMLStrict } from 'entities';
import type { Sanitized } from '../html/index.ts';
import { urlField } from './fields.ts';

// Aggregators fill an entry's body with links to its target and its discussion, under fixed labels.

const LINK = /<a\b[^<>]*?\shref="([^"]*)"[^<>]*>([^<]*)<\/a>/g;
const COMMENTS_LABEL = /^\[?(\d+ )?comments?\]?$/i;
const TRAILERS = [
  // Hacker News and Lobsters.
  /^Comments$/,
  // Reddit.
  /(submitted by\s*\S+\s*(to\s+\S+\s*)?)?\[link\]\s*\[(\d+ )?comments?\]\W*$/,
  // hnrss.
  /(Article URL: \S+\s+)?Comments URL: \S+\s+Points: \d+\s+# Comments: \d+$/,
];
/** Room for a trailer's two URLs, and a bound on the search. */
const MAX_TRAILER_LENGTH = 1500;

/** The text without an aggregator's fixed words. */
function withoutTrailer(text: string): string {
  const tail = text.slice(-MAX_TRAILER_LENGTH);
  if (!/comment/i.test(tail.slice(-30))) return text;
  const trailer = TRAILERS.map((pattern) => pattern.exec(tail)?.[0]).find(Boolean);
  if (!trailer) return text;
  const ownText = text.slice(0, -trailer.length).trim();
  return /[\p{L}\p{N}]/u.test(ownText) ? ownText : '';
}

/** What an aggregator's entry says of its own, and where it points; undefined for any other entry. */
export function readAggregated({ html, text }: Sanitized, entry: { url: string; commentsUrl: string }) {
  const ownText = withoutTrailer(text);
  if (ownText === text) return undefined;
  const links = [...html.matchAll(LINK)];
  const linkLabelled = (label: RegExp) =>
    urlField(decodeHTMLStrict(links.findLast(([, , written = '']) => label.test(written.trim()))?.[1] ?? ''));
  const commentsUrl = entry.commentsUrl || linkLabelled(COMMENTS_LABEL);
  if (!commentsUrl) return undefined;
  const target = linkLabelled(/^\[link\]$/) || entry.url;
  // A text post points at its own discussion.
  return { ownText, commentsUrl, externalUrl: target === commentsUrl ? '' : target };
}
