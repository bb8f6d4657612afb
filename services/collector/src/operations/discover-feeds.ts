import { type Caller, requireRole } from '@freshet/core/access';
import type { DiscoverFeedsRequest } from '@freshet/proto';
import type { App } from '../app.ts';
import { advertisedIn } from '../polling/leads.ts';
import { parseFeed } from '../polling/parser.ts';
import { addressesOf } from '../subscriptions/address.ts';

export async function discoverFeeds(app: App, caller: Caller, request: DiscoverFeedsRequest) {
  requireRole(caller, 'member');
  const { response } = await app.fetchAddress(caller, addressesOf(app.keyring, request.url));
  const contentType = response.headers['content-type'];
  const feed = await parseFeed(app.clock, {
    bytes: response.body,
    url: response.url.href,
    contentType,
    window: { cutoff: 0, maxCount: 0 },
    now: app.clock.now(),
    knownFingerprints: [],
  });
  // A feed that its label does not fit is still one, and adding it says what to set.
  if ('refusal' in feed && feed.reason !== 'CHARSET') return { candidates: await advertisedIn(app, response) };
  const mediaType = contentType?.split(';')[0]?.trim();
  return {
    candidates: [{ url: response.permanentUrl.href, title: 'value' in feed ? feed.value.title : '', mediaType }],
  };
}
