import { brotliCompressSync, constants, gzipSync } from 'node:zlib';
import { type ConnectRouter, createConnectRouter, type Interceptor } from '@connectrpc/connect';
import type { Compression, UniversalHandler } from '@connectrpc/connect/protocol';
import { compressionBrotli, compressionGzip } from '@connectrpc/connect-node';
import { KB } from '@freshet/base/settings';
import { CollectorService } from '@freshet/proto';
import { MAX_IMPORT_SIZE, MAX_REQUEST_SIZE } from '../limits.ts';

/** A smaller message takes a packet or two either way. */
const COMPRESS_MIN_SIZE = 2 * KB;

// Each message is compressed alone and at the cheapest useful level. Doing it synchronously keeps one compressor
// alive at a time, where a change sent to thousands of streams would otherwise allocate one for each.
const COMPRESSIONS: Compression[] = [
  { ...compressionGzip, compress: async (bytes) => gzipSync(bytes, { level: constants.Z_BEST_SPEED }) },
  {
    ...compressionBrotli,
    compress: async (bytes) => brotliCompressSync(bytes, { params: { [constants.BROTLI_PARAM_QUALITY]: 1 } }),
  },
];

/** Gives each RPC's handler by its path. */
export function buildHandlers(
  interceptor: Interceptor,
  register: (router: ConnectRouter) => void,
): Map<string, UniversalHandler> {
  function handlersFor(readMaxBytes: number): UniversalHandler[] {
    const router = createConnectRouter({
      readMaxBytes,
      interceptors: [interceptor],
      acceptCompression: COMPRESSIONS,
      compressMinBytes: COMPRESS_MIN_SIZE,
    });
    register(router);
    return router.handlers;
  }
  // Connect has one size limit for a whole service, so ImportOpml comes from a second, roomier router.
  const imports = handlersFor(MAX_IMPORT_SIZE).filter(({ method }) => method === CollectorService.method.importOpml);
  return new Map([...handlersFor(MAX_REQUEST_SIZE), ...imports].map((handler) => [handler.requestPath, handler]));
}
