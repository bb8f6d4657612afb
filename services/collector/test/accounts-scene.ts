import { clientsOf, startFreshet, startPublisher } from '@freshet/testkit';

const ADMIN = 'admin-token-for-tests';

/** Freshet with an admin token, a publisher, and ways to call as any account. */
export async function startScene(env = {}) {
  const [freshet, site] = await Promise.all([startFreshet({ FRESHET_ADMIN_TOKEN: ADMIN, ...env }), startPublisher()]);
  const personOf = (clients) => ({
    ...clients,
    add: (url, request = {}) => clients.collector.addFeedLink({ url, ...request }),
    update: async (feedLinkId, request) =>
      (await clients.collector.updateFeedLink({ feedLinkId, ...request })).feedLink,
    titles: async (request = { maxAge: {} }) =>
      (await clients.feeds.fetchFeeds(request)).items.map((item) => item.title),
  });
  const as = (account) => personOf(clientsOf(freshet.url, ADMIN, account));
  const withKey = async (account) =>
    personOf(clientsOf(freshet.url, (await as(account).accounts.createApiKey({})).key));
  const count = async (table) => (await freshet.db.execute(`select count(*)::int as n from ${table}`))[0].n;
  return { freshet, site, as, withKey, count, ann: as('ann'), bob: as('bob') };
}
