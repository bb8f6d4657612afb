import { expect, test } from 'vitest';
import { advertisedFeeds } from './discover.ts';

const link = (href, type = 'application/rss+xml') => `<link rel="alternate" type="${type}" href="${href}">`;
const paths = (html) => advertisedFeeds(html, 'https://site.test/blog/').map(({ url }) => new URL(url).pathname);

test('a link is read however it is written, and resolves against <base>', () => {
  const html = `<LINK HREF=atom?a=1&amp;b=2 REL='Alternate home' TYPE="Application/Atom+XML; charset=utf-8" title="A &amp; B">
    <base href="/other/">`;
  expect(advertisedFeeds(html, 'https://site.test/blog/')).toEqual([
    { url: 'https://site.test/other/atom?a=1&b=2', title: 'A & B', mediaType: 'application/atom+xml' },
  ]);
});

test('comment feeds come last, and none is repeated', () => {
  const html = link('/comments/feed/') + link('/feed/') + link('/feed/') + link('/feed.json', 'application/json');
  expect(paths(html)).toEqual(['/feed/', '/feed.json', '/comments/feed/']);
});

test('APIs, translations, scripts and comments advertise nothing', () => {
  const others =
    link('/wp-json/wp/v2/feedback/1', 'application/json') + link('/fr/', 'text/html') + link('javascript:x');
  expect(paths(`${others}<script>'${link('/a')}'</script><!-- ${link('/b')} -->`)).toEqual([]);
});

test('at most 50 feeds are listed', () => {
  expect(paths(Array.from({ length: 60 }, (_, index) => link(`/${index}`)).join(''))).toHaveLength(50);
});

test('an anchor advertises a feed only with the rel and type of one', () => {
  const anchors = '<a href="/other/feed">RSS</a><a rel="alternate" type="application/rss+xml" href="/all.xml"></a>';
  expect(paths(anchors)).toEqual(['/all.xml']);
});
