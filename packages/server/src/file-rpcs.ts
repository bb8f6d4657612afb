import { text } from 'node:stream/consumers';
import { type DescMethod, isMessage, ScalarType } from '@bufbuild/protobuf';
import {
  type ConnectRouter,
  type ConnectRouterOptions,
  createConnectRouter,
  createContextKey,
  type Interceptor,
} from '@connectrpc/connect';
import type { Compression, UniversalHandler, UniversalServerRequest } from '@connectrpc/connect/protocol';
import { createAsyncIterable } from '@connectrpc/connect/protocol';
import { invalid } from '@freshet/base/errors';
import { ExportItemsResponseSchema, FeedsService } from '@freshet/proto';
import { MAX_IMPORT_SIZE, MAX_ITEMS_IMPORT_SIZE } from './limits.ts';

// Connect has one size limit for a whole service, so the RPCs that take or give a file come from other routers.

const bufferOf = ({ buffer, byteOffset, length }: Uint8Array) => Buffer.from(buffer, byteOffset, length);

/** An RPC whose request carries a file. */
export const isImport = ({ input }: DescMethod) => input.fields.some((field) => field.scalar === ScalarType.BYTES);

/** A body is counted as it comes, so a compressed one may not grow to the largest size. */
const boundedForImports = (compression: Compression): Compression => ({
  ...compression,
  decompress: (bytes) => compression.decompress(bytes, MAX_IMPORT_SIZE),
});

/** Only the file's base64 may make a JSON request so large. As many values would exhaust the heap when parsed. */
async function* withoutLateValues(body: AsyncIterable<Uint8Array>) {
  let size = 0;
  for await (const chunk of body) {
    if (size > MAX_IMPORT_SIZE && [...'{[,'].some((separator) => bufferOf(chunk).includes(separator)))
      throw invalid('json', 'must be the file in base64');
    size += chunk.length;
    yield chunk;
  }
}

/** Where the file of an answer is set aside. */
const fileKey = createContextKey<{ bytes: Uint8Array } | undefined>(undefined);

const setFileAside: Interceptor = (next) => async (request) => {
  const response = await next(request);
  const file = request.contextValues.get(fileKey);
  if (file && !response.stream && isMessage(response.message, ExportItemsResponseSchema))
    [file.bytes, response.message.json] = [response.message.json, new Uint8Array()];
  return response;
};

/**
 * Writes an export's file into Connect's JSON by Node's base64. Protobuf's own joins it a character at a time, which for
 * 8 MB holds the thread for over a second and takes 350 MB.
 */
async function withNativeBase64(handler: UniversalHandler, request: UniversalServerRequest) {
  const file = { bytes: new Uint8Array() };
  request.contextValues?.set(fileKey, file);
  request.header.set('accept-encoding', 'identity');
  const reply = await handler(request);
  if (reply.status !== 200 || !reply.body) return reply;
  const rest: object = JSON.parse(await text(reply.body));
  const body = Buffer.from(JSON.stringify({ json: bufferOf(file.bytes).toString('base64'), ...rest }));
  reply.header?.set('content-length', String(body.length));
  return { ...reply, body: createAsyncIterable([body]) };
}

/** Gives a function that swaps the handler of such an RPC for one that suits it, and leaves any other. */
export function fileHandlers(options: ConnectRouterOptions, register: (router: ConnectRouter) => void) {
  function handlersWith(limits: ConnectRouterOptions) {
    const router = createConnectRouter({ ...options, ...limits });
    register(router);
    return new Map(router.handlers.map((handler) => [handler.method, handler]));
  }
  const roomy = handlersWith({ readMaxBytes: MAX_IMPORT_SIZE });
  const forItems = handlersWith({
    readMaxBytes: MAX_ITEMS_IMPORT_SIZE,
    acceptCompression: options.acceptCompression?.map(boundedForImports),
    binaryOptions: { readUnknownFields: false },
  });
  const forExports = handlersWith({ interceptors: [...(options.interceptors ?? []), setFileAside] });

  return (usual: UniversalHandler): UniversalHandler => {
    const { method } = usual;
    const typeOf = ({ header }: UniversalServerRequest) => header.get('content-type') ?? '';
    const swapFor = (
      handlers: typeof roomy,
      handle: (handler: UniversalHandler, request: UniversalServerRequest) => ReturnType<UniversalHandler>,
    ) => Object.assign((request: UniversalServerRequest) => handle(handlers.get(method) ?? usual, request), usual);
    if (method === FeedsService.method.importItems) {
      return swapFor(forItems, (handler, request) => {
        const body = request.body as AsyncIterable<Uint8Array>;
        return handler(/json/i.test(typeOf(request)) ? { ...request, body: withoutLateValues(body) } : request);
      });
    }
    if (method === FeedsService.method.exportItems) {
      return swapFor(forExports, (handler, request) => {
        const isConnectJson =
          /^application\/json/i.test(typeOf(request)) ||
          (/[?&]encoding=json\b/.test(request.url) && request.method === 'GET');
        return isConnectJson ? withNativeBase64(handler, request) : handler(request);
      });
    }
    return (isImport(method) && roomy.get(method)) || usual;
  };
}
