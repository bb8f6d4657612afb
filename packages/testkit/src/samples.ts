import type { OutgoingHttpHeaders } from 'node:http';
import sharp from 'sharp';

export interface SampleEntry {
  title?: string;
  link?: string;
  guid?: string;
  /** Milliseconds since the epoch. */
  date?: number;
  description?: string;
  content?: string;
  image?: string;
  /** More elements, as they are. */
  xml?: string;
}

const escapeXml = (text: string) => text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

const element = (name: string, text: string | undefined) =>
  text === undefined ? '' : `<${name}>${escapeXml(text)}</${name}>`;

const itemXml = ({ title, link, guid, date, description, content, image, xml = '' }: SampleEntry) =>
  [
    '<item>',
    element('title', title),
    element('link', link),
    guid === undefined ? '' : `<guid isPermaLink="false">${escapeXml(guid)}</guid>`,
    element('pubDate', date === undefined ? undefined : new Date(date).toUTCString()),
    element('description', description),
    element('content:encoded', content),
    image === undefined ? '' : `<media:thumbnail url="${escapeXml(image)}"/>`,
    xml,
    '</item>\n',
  ].join('');

/** A route that serves an RSS feed. `xml` is more elements for the channel. */
export function rss(
  entries: SampleEntry[],
  { title = 'Sample feed', xml = '', headers = {} as OutgoingHttpHeaders } = {},
) {
  const body = `<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/" xmlns:media="http://search.yahoo.com/mrss/">
<channel>${element('title', title)}${xml}
${entries.map(itemXml).join('')}</channel></rss>`;
  return { headers: { 'content-type': 'application/rss+xml', ...headers }, body };
}

export const PROSE =
  'The river rose overnight, as it does each spring when the snow lets go of the hills. By morning the low meadow was a lake, and herons stood where the cattle had grazed.';

/** A route that serves an article page. `head` and `body` are more markup. */
export function page({ title = 'The river rises', image = '', description = '', head = '', body = '' } = {}) {
  const meta = (property: string, content: string) =>
    content && `<meta property="${property}" content="${escapeXml(content)}">`;
  const html = `<!doctype html><html><head>${element('title', title)}${meta('og:image', image)}${meta('og:description', description)}${head}</head>
<body><nav><a href="/">Home</a></nav><article>${`<p>${PROSE}</p>`.repeat(4)}${body}</article></body></html>`;
  return { headers: { 'content-type': 'text/html; charset=utf-8' }, body: html };
}

/** A route that serves a plain picture. */
export async function picture({
  width = 1200,
  height = 800,
  format = 'jpeg' as 'jpeg' | 'png' | 'gif' | 'webp' | 'avif',
} = {}) {
  const body = await sharp({ create: { width, height, channels: 3, background: '#3a7ca5' } })
    .toFormat(format)
    .toBuffer();
  return { headers: { 'content-type': `image/${format}` }, body };
}

export function opml(urls: string[]): Buffer {
  const outlines = urls.map((url) => `<outline type="rss" xmlUrl="${escapeXml(url)}"/>`);
  return Buffer.from(`<opml version="2.0"><body>${outlines.join('\n')}</body></opml>`);
}

/** How much a long test does: all of it in CI, which sets FRESHET_TEST_FULL, and a fifth in a quick run. */
export const scaled = (full: number): number => (process.env.FRESHET_TEST_FULL ? full : Math.ceil(full / 5));
