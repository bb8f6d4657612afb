import { hubLeases, secrets } from '@freshet/db';
import { rss, startFreshet, startPublisher, startReceiver } from '@freshet/testkit';
import { vi } from 'vitest';

export const [OLD_KEY, NEW_KEY] = ['a1'.repeat(32), 'b2'.repeat(32)];
export const BASIC = Buffer.from('reader:hunter2-password').toString('base64');

/** A running Freshet that has been given a secret of every kind, by every way in. `plain` lists them. */
export async function startWithSecrets(env = {}) {
  const [freshet, site, receiver] = await Promise.all([
    startFreshet({ FRESHET_WEBSUB: 'on', ...env }),
    startPublisher(),
    startReceiver(),
  ]);
  const { collector, webhooks, db, keyring } = freshet;
  const withPassword = (url) => url.replace('//', '//reader:hunter2-password@');
  const feed = rss([{ title: 'One', link: '/one', image: '/one.png' }]);
  const privateUrl = withPassword(site.serve('/private', feed));
  const { id } = await freshet.add(privateUrl, { requestHeaders: { 'x-key': 'added-header' } });
  const other = await freshet.add(site.serve('/other', feed));
  await collector.updateFeedLink({ feedLinkId: other.id, requestHeaders: { cookie: 'updated-header' } });
  const outline = `<outline xmlUrl="${withPassword(`${site.origin}/missing`)}"/>`;
  await collector.importOpml({ opml: Buffer.from(`<opml><body>${outline}</body></opml>`) });
  await collector.collectFeeds({});

  const created = await webhooks.createWebhook({ url: receiver.url });
  const rotated = await webhooks.updateWebhook({ webhookId: created.webhook.id, rotateSecret: true });
  await freshet.add(site.serve('/pushed', rss([], { headers: { link: '</hub>; rel=hub' } })));
  const lease = await vi.waitUntil(async () => (await db.select().from(hubLeases))[0], { timeout: 10_000 });
  const [imageKey] = await db.select().from(secrets);

  const plain = [
    ...[BASIC, 'added-header', 'updated-header', new URL(receiver.url).pathname],
    ...[created.secret, rotated.secret, keyring.open(lease.secret), keyring.open(imageKey.value)],
  ];
  return { freshet, site, id, privateUrl, plain };
}
