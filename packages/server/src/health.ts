import type { DescMethod } from '@bufbuild/protobuf';
import type { ConnectRouter } from '@connectrpc/connect';
import { type Clock, SECOND, sharedRun, sleep, within } from '@freshet/base/clock';
import { refusal } from '@freshet/base/errors';
import type { Metrics } from '@freshet/base/metrics';
import type { Access } from '@freshet/core/access';
import { Health, HealthCheckResponse_ServingStatus as Status } from './gen/grpc/health/v1/health_pb.ts';
import { sendText } from './http.ts';
import { READINESS_TIMEOUT } from './limits.ts';
import type { Route } from './routes.ts';

const WATCH_INTERVAL = 5 * SECOND;

export const isHealthMethod = (method: DescMethod): boolean => method.parent === Health;

/** Failing or slow counts as not ready. Callers share a probe, so a flood of them is one query at a time. */
export const boundedReadiness = (clock: Clock, isReady: () => Promise<boolean>) =>
  sharedRun(() => within(clock, READINESS_TIMEOUT, Promise.resolve().then(isReady)).then(Boolean, () => false));

/** Serves grpc.health.v1 for the whole server (the empty name) and for each service already on the router. */
export function addHealth(router: ConnectRouter, clock: Clock, isReady: () => Promise<boolean>): void {
  const names = new Set(['', ...router.handlers.map(({ service }) => service.typeName)]);
  const currentStatus = async () => ((await isReady()) ? Status.SERVING : Status.NOT_SERVING);
  router.service(Health, {
    async check({ service }) {
      if (!names.has(service)) throw refusal('NOT_FOUND', 'No service of that name is served here.');
      return { status: await currentStatus() };
    },
    async list() {
      const status = await currentStatus();
      return { statuses: Object.fromEntries([...names].map((name) => [name, { status }])) };
    },
    async *watch({ service }, { signal }) {
      let reported: Status | undefined;
      while (!signal.aborted) {
        const status = names.has(service) ? await currentStatus() : Status.SERVICE_UNKNOWN;
        if (status !== reported) yield { status };
        reported = status;
        await sleep(clock, WATCH_INTERVAL, signal);
      }
    },
  });
}

/** The paths that supervisors, load balancers and Prometheus ask for. They answer while the server is full or draining. */
export function probeRoutes(isReady: () => Promise<boolean>, metrics: Metrics, access: Access): Route[] {
  const scrape = metrics.scraper();
  const probe = (path: string, handle: Route['handle']): Route => ({ method: 'GET', path, pool: 'probes', handle });
  return [
    probe('/healthz', ({ response }) => sendText(response, 200, 'ok\n')),
    probe('/readyz', async ({ response }) => {
      if (await isReady()) sendText(response, 200, 'ready\n');
      else sendText(response, 503, 'not ready\n');
    }),
    probe('/metrics', async ({ request, response }) => {
      const { isBounded } = await access.signIn(request, { isRead: true });
      if (isBounded) throw refusal('ROLE', 'Metrics need the admin token or the read token.');
      const { text, contentType } = await scrape();
      sendText(response, 200, text, contentType);
    }),
  ];
}
