import { type ConnectRouter, createConnectRouter, type Interceptor } from '@connectrpc/connect';
import type { UniversalHandler } from '@connectrpc/connect/protocol';
import { compressionBrotli, compressionGzip } from '@connectrpc/connect-node';
import { CollectorService } from '@freshet/proto';
import { MAX_IMPORT_SIZE, MAX_REQUEST_SIZE } from './limits.ts';

/** Runs `register`, and gives each RPC's handler by its path. */
export function buildHandlers(
  interceptor: Interceptor,
  register: (router: ConnectRouter) => void,
): Map<string, UniversalHandler> {
  const routerFor = (readMaxBytes: number) =>
    createConnectRouter({
      readMaxBytes,
      interceptors: [interceptor],
      acceptCompression: [compressionGzip, compressionBrotli],
      // Requests may be compressed, but responses never are: gzip nearly doubles the cost of serving a page.
      compressMinBytes: Infinity,
    });
  // Connect sets one size limit for a whole service, so everything is registered under both.
  const ordinary = routerFor(MAX_REQUEST_SIZE);
  const roomy = routerFor(MAX_IMPORT_SIZE);
  const both: ConnectRouter = {
    handlers: ordinary.handlers,
    service(service, implementation, options) {
      for (const router of [ordinary, roomy]) router.service(service, implementation, options);
      return both;
    },
    rpc(method, implementation, options) {
      for (const router of [ordinary, roomy]) router.rpc(method, implementation, options);
      return both;
    },
  };
  register(both);
  const imports = roomy.handlers.filter(({ method }) => method === CollectorService.method.importOpml);
  return new Map([...ordinary.handlers, ...imports].map((handler) => [handler.requestPath, handler]));
}
