import { DAY, MINUTE, SECOND } from '@freshet/base/clock';
import { page, startFreshet, startPublisher } from '@freshet/testkit';
import { expect, test } from 'vitest';
import { failureOf } from './scenes.ts';

const DISALLOWED = /^PermissionDenied: .*robots\.txt/;

/** A new site with this robots.txt, and a way to ask for its pages. */
async function siteWith({ feeds }, robots) {
  const site = await startPublisher();
  site.serve('/robots.txt', typeof robots === 'string' ? { body: robots } : robots);
  const read = (path: string, route = page()) => failureOf(feeds.fetchArticleContent({ url: site.serve(path, route) }));
  return { ...site, read };
}

test('robots.txt applies path by path, as RFC 9309 says', async () => {
  const freshet = await startFreshet();
  const padding = (bytes: number) => `${'#'.repeat(bytes - 1)}\n`;
  for (const [robots, allowed, disallowed] of [
    ['User-agent: *\nDisallow: /private\nAllow: /private/open', ['/', '/Private', '/private/open/a'], ['/private/a']],
    ['User-agent: freshet\nSitemap: /map.xml\nUser-agent: other\nDisallow: /own', ['/a'], ['/own']],
    ['User-agent: *\nCrawl-delay: 9\n\nUser-agent: other\nDisallow: /', ['/a'], []],
    ['User-agent: *\nDisallow: /tie\nAllow: /tie', ['/tie'], []],
    ['User-agent: *\nDisallow: /*.cgi$\nDisallow: /*?print=', ['/a.cgi?x', '/a?x'], ['/b/a.cgi', '/a?print=1']],
    ['User-agent: *\nDisallow: /\n\nUser-agent: other\nUser-agent: FRESHET\nDisallow: /own', ['/a'], ['/own']],
    ['User-agent: *\nDisallow: /\n\nUser-agent: freshet\nDisallow:', ['/a'], []],
    [
      'User-agent: freshet\nDisallow: /a\nUser-agent: b\nDisallow: /b\nUser-agent: freshet\nDisallow: /c',
      ['/b'],
      ['/a', '/c'],
    ],
    [
      '\ufeffuser-agent : * # all\r\ndisallow: /記事 # no\rdisallow: /%e6%97%a5',
      ['/a'],
      ['/%E8%A8%98%E4%BA%8B', '/%E6%97%A5'],
    ],
    ['User-agent: *\nDisallow: /%62%61%7A\nDisallow: /~ada\nDisallow: /a%2Fb', ['/a/b'], ['/baz', '/%7Eada', '/a%2fb']],
    [
      'User-agent: *\nDisallow: /*?f[\nDisallow: /a|b\nDisallow: /*%5Bx',
      ['/a?f'],
      ['/s?f[0]=1', '/s?f%5B0%5D', '/a|b', '/b[x'],
    ],
    ['Disallow: /', ['/a'], []],
    // The size limit falls just after the slash of the last rule.
    [`User-agent: *\n${padding(500 * 1024 - 38)}Disallow: /a\nDisallow: /cut`, ['/b'], ['/a']],
  ]) {
    const site = await siteWith(freshet, robots);
    for (const path of allowed) expect.soft(await site.read(path), path).toBe('no failure');
    for (const path of disallowed) expect.soft(await site.read(path), path).toMatch(DISALLOWED);
    expect.soft(site.requests.map(({ path }) => path)).toEqual(['/robots.txt', ...allowed]);
  }
});

test('robots.txt is kept for a day, and obeyed after a redirect', async () => {
  const freshet = await startFreshet();
  const site = await siteWith(freshet, 'User-agent: *\nDisallow: /private');
  const open = await siteWith(freshet, '');
  const redirect = (location: string) => ({ status: 301, headers: { location } });
  expect(await open.read('/away', redirect(site.serve('/private', page())))).toMatch(DISALLOWED);
  expect(site.hits('/private')).toEqual([]);

  site.serve('/robots.txt', redirect(open.serve('/rules', { body: 'User-agent: *\nDisallow: /public' })));
  freshet.clock.advance(DAY - 5 * MINUTE);
  expect(await site.read('/public/1')).toBe('no failure');
  freshet.clock.advance(5 * MINUTE);
  expect(await site.read('/public/2')).toMatch(DISALLOWED);
  expect(await site.read('/private')).toBe('no failure');
});

test('a 4xx for robots.txt allows everything, and a 5xx nothing until it recovers', async () => {
  const freshet = await startFreshet();
  for (const status of [401, 403, 404])
    expect(await (await siteWith(freshet, { status })).read('/a')).toBe('no failure');

  const site = await siteWith(freshet, { status: 503 });
  for (const path of ['/a', '/b']) expect(await site.read(path)).toMatch(/^Unavailable: .*robots\.txt/);
  expect(site.requests).toHaveLength(1);
  site.serve('/robots.txt', { status: 404 });
  freshet.clock.advance(10 * SECOND);
  expect(await site.read('/a')).toBe('no failure');
});
