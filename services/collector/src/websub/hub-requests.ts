import { DAY, SECOND } from '@freshet/base/clock';
import { hubCallbackPath } from '@freshet/core/links';
import { all, type HubLeaseRow, hubLeases, isOneOf, timeParam } from '@freshet/db';
import { FetchError } from '@freshet/net';
import { eq, isNotNull, or, sql } from 'drizzle-orm';
import { Counter } from 'prom-client';
import type { CollectorOptions } from '../options.ts';
import { startFetchingTasks } from '../queue/fetching-tasks.ts';
import type { WakeableJob } from '../queue/job.ts';
import { isWanted } from './leases.ts';

const CAPACITY = 32;
/** Only a wish: the hub decides. */
const LEASE = 10 * DAY;

function formOf({ keyring }: CollectorOptions, lease: HubLeaseRow): string {
  const secret = keyring.open(lease.secret);
  return new URLSearchParams({
    'hub.mode': lease.isEnding ? 'unsubscribe' : 'subscribe',
    'hub.topic': lease.topicUrl,
    'hub.callback': lease.callbackBase + hubCallbackPath(lease.id, secret),
    ...(!lease.isEnding && { 'hub.secret': secret, 'hub.lease_seconds': String(LEASE / SECOND) }),
  }).toString();
}

/** Throws a FetchError unless the hub takes the request. Its verdict comes later, at the callback. */
async function askHub(context: CollectorOptions, lease: HubLeaseRow): Promise<void> {
  const { fetcher, settings, backgroundLane } = context;
  const headers = { 'content-type': 'application/x-www-form-urlencoded' };
  const request = { body: formOf(context, lease), headers, timeout: settings.feedTimeout };
  const { status, retryAt, url } = await fetcher.post(new URL(lease.hubUrl), {
    ...request,
    lane: backgroundLane,
    followsRedirects: true,
  });
  if (status >= 300) throw FetchError.ofStatus(url.hostname, status, retryAt);
}

/** Changes nothing if the hub has verified the request all the same. */
async function recordFailure({ db, clock }: CollectorOptions, lease: HubLeaseRow, error: FetchError): Promise<void> {
  await db
    .update(hubLeases)
    .set({
      hasFailed: true,
      pendingMode: error.isTransient ? 'subscribe' : null,
      dueAt: sql`greatest(${hubLeases.dueAt}, ${timeParam(error.retryAt ?? clock.now())})`,
    })
    .where(all(eq(hubLeases.id, lease.id), eq(hubLeases.pendingMode, 'subscribe')));
}

/** Sends hubs the requests to subscribe and unsubscribe that leases have queued. */
export function startHubRequests(context: CollectorOptions): WakeableJob {
  const { db, log, metrics } = context;
  const requests = new Counter({
    name: 'freshet_websub_requests_total',
    help: 'Requests to WebSub hubs, by mode and by whether the hub took them.',
    labelNames: ['mode', 'outcome'],
    registers: [metrics],
  });
  return startFetchingTasks(context, {
    kind: 'hub_request',
    capacity: CAPACITY,
    load: (ids) =>
      db
        .select()
        .from(hubLeases)
        .where(
          all(isOneOf(hubLeases.id, ids), isNotNull(hubLeases.pendingMode), or(eq(hubLeases.isEnding, true), isWanted)),
        ),
    async work(lease) {
      const mode = lease.isEnding ? 'unsubscribe' : 'subscribe';
      const error = await askHub(context, lease).catch(FetchError.ofPublisher);
      requests.inc({ mode, outcome: error ? 'failed' : 'accepted' });
      if (!error) return;
      log.info({ feedLinkId: lease.feedLinkId, mode, error: error.message }, 'a request to a WebSub hub failed');
      await recordFailure(context, lease, error);
      throw error;
    },
  });
}
