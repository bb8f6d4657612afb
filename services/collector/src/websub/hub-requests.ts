import { DAY, SECOND } from '@freshet/base/clock';
import { hubCallbackPath } from '@freshet/core/links';
import { all, type HubLeaseRow, hubLeases, isOneOf, timeParam } from '@freshet/db';
import { FetchError } from '@freshet/net';
import { eq, isNotNull, or, type SQL, sql } from 'drizzle-orm';
import type { CollectorOptions } from '../options.ts';
import type { WakeableJob } from '../queue/job.ts';
import { startFetchingTasks } from '../queue/task-workers.ts';

const CAPACITY = 32;
/** Only a wish: the hub decides. */
const LEASE = 10 * DAY;

/** Throws a FetchError unless the hub takes the request. Its verdict comes later, at the callback. */
async function postToHub(context: CollectorOptions, lease: HubLeaseRow, url: URL): Promise<void> {
  const { db, fetcher, keyring, settings, backgroundLane: lane } = context;
  const secret = keyring.open(lease.secret);
  const sharesSecret = url.protocol === 'https:' && !lease.isEnding;
  const body = new URLSearchParams({
    'hub.mode': lease.isEnding ? 'unsubscribe' : 'subscribe',
    'hub.topic': lease.topicUrl,
    'hub.callback': lease.callbackBase + hubCallbackPath(lease.id, secret),
    // Hubs of PubSubHubbub 0.3, such as WordPress.com's, require it.
    'hub.verify': 'async',
    ...(!lease.isEnding && { 'hub.lease_seconds': String(LEASE / SECOND) }),
    ...(sharesSecret && { 'hub.secret': secret }),
  }).toString();
  // Stored first, since the hub may push before it has answered.
  await db.update(hubLeases).set({ hubHasSecret: sharesSecret }).where(eq(hubLeases.id, lease.id));
  const headers = { 'content-type': 'application/x-www-form-urlencoded' };
  const timeout = settings.feedTimeout;
  const answer = await fetcher.post(url, { body, headers, timeout, lane, followsRedirects: true });
  if (answer.status >= 300) throw FetchError.ofStatus(answer.url.hostname, answer.status, answer.retryAt);
}

/** The secret travels only by https, so that is tried first even where the feed names the hub by http. */
async function askHub(context: CollectorOptions, lease: HubLeaseRow): Promise<void> {
  const [named, secure] = [new URL(lease.hubUrl), new URL(lease.hubUrl)];
  secure.protocol = 'https:';
  const failure = await postToHub(context, lease, secure).catch(FetchError.ofPublisher);
  if (!failure) return;
  if (named.protocol === 'https:' || failure.status === 429) throw failure;
  await postToHub(context, lease, named);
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

/** Sends hubs the requests to subscribe and unsubscribe that leases have queued. Only one that `isWanted` subscribes. */
export function startHubRequests(context: CollectorOptions, isWanted: SQL): WakeableJob {
  const { db, log, metrics } = context;
  const requests = metrics.counter(
    'freshet_websub_requests_total',
    'Requests to WebSub hubs, by mode and by whether the hub took them.',
    'mode',
    'outcome',
  );
  const isPending = all(isNotNull(hubLeases.pendingMode), or(eq(hubLeases.isEnding, true), isWanted));
  return startFetchingTasks(context, {
    kind: 'hub_request',
    capacity: CAPACITY,
    load: (ids) =>
      db
        .select()
        .from(hubLeases)
        .where(all(isOneOf(hubLeases.id, ids), isPending)),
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
