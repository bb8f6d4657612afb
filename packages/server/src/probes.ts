import { Code, ConnectError } from '@connectrpc/connect';
import { codeToHttpStatus } from '@connectrpc/connect/protocol-connect';
import type { Access } from '@freshet/core/access';
import type { Registry } from 'prom-client';
import { sendText } from './http.ts';
import type { Exchange, Route } from './routes.ts';

/** The paths that supervisors, load balancers and Prometheus ask for. */
export function probeRoutes(isReady: () => Promise<boolean>, metrics: Registry, access: Access): Route[] {
  async function readiness({ response }: Exchange): Promise<void> {
    if (await isReady()) sendText(response, 200, 'ready\n');
    else sendText(response, 503, 'not ready\n');
  }

  async function scrape({ request, response }: Exchange): Promise<void> {
    try {
      const { isBounded } = await access.identify(request);
      if (isBounded) return sendText(response, 403, 'Metrics need the admin token or the read token.\n');
    } catch (error) {
      if (!(error instanceof ConnectError)) throw error;
      if (error.code === Code.Unauthenticated) response.setHeader('www-authenticate', 'Bearer');
      return sendText(response, codeToHttpStatus(error.code), `${error.rawMessage}\n`);
    }
    sendText(response, 200, await metrics.metrics(), metrics.contentType);
  }

  return [
    { method: 'GET', path: '/healthz', handle: ({ response }) => sendText(response, 200, 'ok\n') },
    { method: 'GET', path: '/readyz', handle: readiness },
    { method: 'GET', path: '/metrics', handle: scrape },
  ];
}
