import { FetchError, type Fetched } from '@freshet/fetch';
import type { Address } from '@freshet/links';
import type { PollContext } from '../collect/context.ts';
import { fetchFeed } from '../collect/fetch-feed.ts';
import { NO_OVERRIDES } from './overrides.ts';

export interface FetchedAddress {
  address: Address;
  response: Fetched;
}

/** Fetches the first of `addresses` that has a server behind it, ahead of any scheduled polls of its host. */
export async function fetchFirstReachable(
  context: PollContext,
  [address, next]: [Address, ...Address[]],
): Promise<FetchedAddress> {
  try {
    const target = { link: { ...NO_OVERRIDES, ...address }, lastSuccessAt: null, lastDocument: null };
    return { address, response: await fetchFeed(context, target, { urgent: true }) };
  } catch (error) {
    const hasNoHttps = error instanceof FetchError && (error.kind === 'unreachable' || error.kind === 'broken');
    if (next && hasNoHttps) return fetchFirstReachable(context, [next]);
    throw error;
  }
}

/** The feeds that a response advertises, best first. */
export const advertisedIn = ({ parser }: PollContext, { body, url, headers }: Fetched) =>
  parser.parse('page', { bytes: body, url: url.href, contentType: headers['content-type'] });

export const isNotAFeed = (error: unknown): error is FetchError =>
  error instanceof FetchError && error.kind === 'wrong_type';
