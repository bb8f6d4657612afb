import { Code, ConnectError } from '@connectrpc/connect';
import type { Registry } from 'prom-client';
import type { Identify } from './access.ts';
import { type HttpRequest, type HttpResponse, sendText } from './http.ts';

type Probe = (request: HttpRequest, response: HttpResponse) => Promise<void>;

/** The paths that supervisors, load balancers and Prometheus ask for. */
export function createProbes(
  isReady: () => Promise<boolean>,
  metrics: Registry,
  identify: Identify,
): Map<string, Probe> {
  const health: Probe = async (_, response) => sendText(response, 200, 'ok\n');

  const readiness: Probe = async (_, response) => {
    if (await isReady()) sendText(response, 200, 'ready\n');
    else sendText(response, 503, 'not ready\n');
  };

  const scrape: Probe = async (request, response) => {
    const caller = identify(request);
    if (!(caller instanceof ConnectError)) return sendText(response, 200, await metrics.metrics(), metrics.contentType);
    if (caller.code !== Code.Unauthenticated) return sendText(response, 403, `${caller.rawMessage}\n`);
    response.setHeader('www-authenticate', 'Bearer');
    sendText(response, 401, `${caller.rawMessage}\n`);
  };

  return new Map([
    ['/healthz', health],
    ['/readyz', readiness],
    ['/metrics', scrape],
  ]);
}
