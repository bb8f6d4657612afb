import { timingSafeEqual } from 'node:crypto';
import { HUB_CALLBACK_ROUTE, hubCallbackPath } from '@freshet/core/links';
import { hubLeases } from '@freshet/db';
import { type Exchange, type Route, sendText } from '@freshet/server';
import { eq } from 'drizzle-orm';
import { Counter } from 'prom-client';
import type { FeedsOptions } from '../options.ts';
import { type Answer, type KnownLease, NOT_ASKED_FOR } from './answer.ts';
import { receivePush } from './receive-push.ts';
import { verifyIntent } from './verify-intent.ts';

const LEASE_ID = new RegExp(`^${HUB_CALLBACK_ROUTE}(\\d{1,15})/`);

async function leaseAt({ db, keyring }: FeedsOptions, path: string): Promise<KnownLease | undefined> {
  const [, id] = LEASE_ID.exec(path) ?? [];
  if (!id) return undefined;
  const [lease] = await db
    .select()
    .from(hubLeases)
    .where(eq(hubLeases.id, Number(id)));
  if (!lease || !keyring.canOpen(lease.secret)) return undefined;
  const secret = keyring.open(lease.secret);
  const [expected, given] = [Buffer.from(hubCallbackPath(lease.id, secret)), Buffer.from(path)];
  return expected.length === given.length && timingSafeEqual(expected, given) ? { ...lease, secret } : undefined;
}

/** The callback that WebSub hubs are given. Each lease has its own, so a push can reach no other link. */
export function hubCallbackRoutes(options: FeedsOptions): Route[] {
  const calls = new Counter({
    name: 'freshet_websub_callbacks_total',
    help: 'Requests to the WebSub callback, by outcome.',
    labelNames: ['outcome'],
    registers: [options.metrics],
  });
  const route = (
    method: Route['method'],
    answer: (options: FeedsOptions, lease: KnownLease, exchange: Exchange) => Promise<Answer>,
  ): Route => ({
    method,
    path: `${HUB_CALLBACK_ROUTE}*`,
    async handle(exchange) {
      const lease = await leaseAt(options, exchange.path);
      const { outcome, status, text = '', retryAfter } = lease ? await answer(options, lease, exchange) : NOT_ASKED_FOR;
      calls.inc({ outcome });
      if (outcome === 'accepted' || outcome === 'ping') options.onPush?.();
      if (retryAfter) exchange.response.setHeader('retry-after', retryAfter);
      sendText(exchange.response, status, text);
    },
  });
  return [route('GET', verifyIntent), route('POST', receivePush)];
}
