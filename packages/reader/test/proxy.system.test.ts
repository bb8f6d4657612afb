import {
  page as articlePage,
  findPostgres,
  freePort,
  PROSE,
  picture,
  rss,
  startFreshet,
  startPostgres,
  startPublisher,
} from '@freshet/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { runningWater } from '../../cli/src/demo/running-water.ts';
import { addFeed, button, navEntry, post, showsCards, signIn, thumbnailWidths, withBrowser } from './browser.ts';
import { findNginx, startNginx } from './nginx.ts';

const newPage = withBrowser();

test.skipIf(!findNginx() || !findPostgres())(
  'on PostgreSQL, behind nginx on a sub-path, a user subscribes to a podcast and listens while browsing',
  async () => {
    const [token, port, database] = [
      'an-admin-token-for-this-test',
      await freePort(),
      await startPostgres({ fsync: 'off' }),
    ];
    onTestFinished(database.remove);
    const nginx = await startNginx('/my/news', port);
    const env = {
      DATABASE_URL: database.url,
      FRESHET_PORT: String(port),
      FRESHET_PUBLIC_URL: nginx.url,
      FRESHET_ADMIN_TOKEN: token,
    };
    const [server, publisher, page] = await Promise.all([startFreshet(env), startPublisher(), newPage()]);
    const body = runningWater(200);
    // A browser works out an MP3's duration from its size, which it otherwise knows only if the whole file came at once.
    const headers = { 'content-type': 'audio/mpeg', 'content-length': body.length };
    const mp3 = publisher.serve('/1.mp3', { headers, body });
    const itunes = 'xmlns:itunes="http://www.itunes.com/dtds/podcast-1.0.dtd"';
    // The feed understates the length, so that the player's own figure shows that the file was decoded.
    const xml = `<enclosure url="${mp3}" type="audio/mpeg"/><itunes:duration ${itunes}>3:00</itunes:duration>`;
    const first = { ...post('First', 1), xml, link: publisher.serve('/a', articlePage()) };
    const cover = publisher.serve('/cover.jpg', await picture({ width: 800, height: 800 }));
    const show = { title: 'The show', xml: `<itunes:image ${itunes} href="${cover}"/>` };

    await page.goto(`${nginx.url}/`);
    await signIn(page, token);
    await addFeed(page, publisher.serve('/feed', rss([first], show)));
    await expect.poll(() => thumbnailWidths(page)).toEqual([600]);
    expect(publisher.hits('/1.mp3')).toEqual([]);

    await button(page, 'Play 3:00').click();
    const player = page.getByRole('region', { name: 'Player' });
    const position = async () => Number(await player.getByLabel('Position').inputValue());
    await player.getByText('3:20').waitFor();
    await expect.poll(() => player.locator('img').evaluate((image) => image.naturalWidth)).toBe(600);
    await navEntry(page, 'All items').click();
    publisher.serve('/feed', rss([post('Second'), first], show));
    await server.collector.collectFeeds({});
    await showsCards(page, ['Second', 'First']);
    await page.getByRole('link', { name: 'First' }).click();
    await page.getByText(PROSE).first().waitFor();
    await page.keyboard.press('Escape');
    await navEntry(page, 'Saved').click();
    const heard = await position();
    await expect.poll(position).toBeGreaterThan(heard);
    await page.keyboard.press('p');
    await button(player, 'Play').waitFor();

    await navEntry(page, 'All items').click();
    await page.evaluate(() => navigator.serviceWorker.ready);
    await server.stop();
    await page.reload();
    await page.getByText('Offline').waitFor();
    await showsCards(page, ['Second', 'First']);
    expect(await nginx.strays()).toBe('');
  },
  120_000,
);
