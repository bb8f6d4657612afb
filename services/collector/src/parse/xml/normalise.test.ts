import FeedParser from 'feedparser';
import { expect, test } from 'vitest';
import { parseFeed } from '../feed.ts';

const RSS = `<rss version="2.0" xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:media="http://search.yahoo.com/mrss/"
  xmlns:itunes="http://www.itunes.com/dtds/podcast-1.0.dtd"><channel><title>News</title>
  <managingEditor>desk@site.test (The Desk)</managingEditor>
  <item><title>One &amp; all</title><guid>https://site.test/1</guid><pubDate>Wed, 01 Apr 2026 09:00:00 +0200</pubDate>
    <author>ann@site.test (Ann Lee)</author><category>a</category><category>b c</category><category>a</category>
    <enclosure url="https://site.test/1.mp3" type="audio/mpeg" length="12"/>
    <media:content url="https://site.test/1.mp3" type="audio/mpeg"/>
    <media:content url="https://site.test/1.mp4" type="video/mp4" fileSize="34"/></item>
  <item><title>Two</title><guid>2</guid><link>https://site.test/2</link><dc:creator>Bo</dc:creator></item>
  <item><title>Three</title><guid>3</guid><itunes:author>Cy</itunes:author><media:category>d</media:category></item>
  <item><title>Four</title><guid>4</guid></item></channel></rss>`;

const ATOM = `<feed xmlns="http://www.w3.org/2005/Atom"><title>News</title><author><name>Di</name></author>
  <entry><id>1</id><title>One</title><link href="https://site.test/1"/><updated>2026-04-01T09:00:00Z</updated>
    <category term="a"/><link rel="enclosure" href="https://site.test/1.ogg" type="audio/ogg" length="5"/></entry>
  <entry><id>2</id><title>Two</title><author><email>ed@site.test</email></author></entry></feed>`;

test.each([RSS, ATOM])("entries equal what feedparser's public stream gives (%#)", async (xml) => {
  const expected = [];
  const stream = new FeedParser({});
  stream.end(xml);
  for await (const item of stream) {
    expected.push({
      guid: item.guid,
      title: item.title,
      url: item.link ?? '',
      publishedAt: item.pubdate?.getTime(),
      author: item.author,
      categories: item.categories,
      enclosures: item.enclosures.map(({ url, type, length }) => ({ url, mediaType: type, sizeBytes: Number(length) })),
    });
  }
  const { entries } = parseFeed(Buffer.from(xml), { url: 'https://site.test/feed' });
  expect(expected.length).toBeGreaterThan(1);
  expect(entries.map((entry) => ({ ...entry, ...entry.details() }))).toMatchObject(expected);
});
