import type { Caller } from '@freshet/core/access';
import type { DiscoverFeedsRequest } from '@freshet/proto';
import { advertisedIn } from '../collect/leads.ts';
import { parse } from '../collect/parser.ts';
import type { Context } from '../context.ts';
import { addressesOf } from '../links/address.ts';

export async function discoverFeeds(context: Context, request: DiscoverFeedsRequest, caller: Caller) {
  const { response } = await context.fetchAddress(caller, addressesOf(context.keyring, request.url));
  const contentType = response.headers['content-type'];
  const feed = await parse(context.clock, 'feed', {
    bytes: response.body,
    url: response.url.href,
    contentType,
    window: { cutoff: 0, maxCount: 0 },
    now: context.clock.now(),
    settled: [],
  });
  if ('refusal' in feed) return { candidates: await advertisedIn(context, response) };
  const mediaType = contentType?.split(';')[0]?.trim();
  return { candidates: [{ url: response.permanentUrl.href, title: feed.value.title, mediaType }] };
}
