import { Parser } from 'htmlparser2';

const SEARCHED_BYTES = 16 * 1024;
/** A longer delay is a page that means to be read. */
const MAX_DELAY_SECONDS = 10;
/** Any other element means that the content has begun, or that the document is no page. */
const BEFORE_CONTENT = new Set([
  'html',
  'head',
  'title',
  'meta',
  'link',
  'base',
  'script',
  'style',
  'noscript',
  'body',
]);
const REFRESH = /^\s*(\d+)[\d.]*\s*[;,\s]\s*(?:url\s*=\s*)?(?:"([^"]*)|'([^']*)|(.*))/is;

/** Where a page sends its visitors by `<meta http-equiv="refresh">`, unless it advertises a feed of its own. */
export function metaRefreshTarget(body: Buffer, page: URL): URL | undefined {
  const start = body.toString('utf8', 0, SEARCHED_BYTES);
  if (!/^\s*</.test(start) || !/http-equiv/i.test(start)) return undefined;

  let refresh: string | undefined;
  let advertisesFeed = false;
  let isInNoscript = false;
  const parser = new Parser({
    onopentag(name, { 'http-equiv': header, content, type = '' }) {
      if (name === 'noscript') isInNoscript = true;
      // A refresh in there leads to a page that asks for JavaScript.
      if (isInNoscript) return;
      if (!BEFORE_CONTENT.has(name)) parser.pause();
      else if (name === 'link' && /rss|atom|feed/i.test(type)) advertisesFeed = true;
      else if (name === 'meta' && header?.toLowerCase() === 'refresh') refresh ??= content;
    },
    onclosetag(name) {
      if (name === 'noscript') isInNoscript = false;
    },
  });
  parser.write(start);

  const [, delay, ...spellings] = refresh?.match(REFRESH) ?? [];
  if (advertisesFeed || !delay || Number(delay) > MAX_DELAY_SECONDS) return undefined;
  const target = URL.parse(spellings.join(''), page.href);
  if (target?.protocol !== 'http:' && target?.protocol !== 'https:') return undefined;
  target.username = target.password = target.hash = '';
  return target.href === page.href ? undefined : target;
}
