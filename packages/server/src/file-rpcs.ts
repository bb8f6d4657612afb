import { text } from 'node:stream/consumers';
import { type DescMethod, isMessage, ScalarType } from '@bufbuild/protobuf';
import {
  type ConnectRouter,
  type ConnectRouterOptions,
  createConnectRouter,
  createContextKey,
  type Interceptor,
} from '@connectrpc/connect';
import type { UniversalHandler, UniversalServerRequest } from '@connectrpc/connect/protocol';
import { createAsyncIterable } from '@connectrpc/connect/protocol';
import { ExportItemsResponseSchema, FeedsService, ImportItemsRequestSchema } from '@freshet/proto';
import { MAX_IMPORT_SIZE } from './limits.ts';
import { Upload, uploadKey, withoutFile } from './upload.ts';

// Connect has one size limit for a whole service, so the RPCs that take or give a file come from other routers.

const bufferOf = ({ buffer, byteOffset, length }: Uint8Array) => Buffer.from(buffer, byteOffset, length);

/** An RPC whose request carries a file. */
export const isImport = ({ input }: DescMethod) => input.fields.some((field) => field.scalar === ScalarType.BYTES);

/** Saves a file that came small or compressed, and removes any file once its work has ended. */
const withUpload: Interceptor = (next) => async (request) => {
  const upload = request.contextValues.get(uploadKey);
  if (!upload || request.stream || !isMessage(request.message, ImportItemsRequestSchema)) return next(request);
  upload.isInUse = true;
  try {
    if (request.message.json.length > 0 || !upload.path) await upload.save([request.message.json]);
    return await next(request);
  } finally {
    await upload.remove();
  }
};

async function withFileOnDisk(handler: UniversalHandler, request: UniversalServerRequest) {
  const upload = new Upload();
  request.contextValues?.set(uploadKey, upload);
  const body = withoutFile(request.body as AsyncIterable<Uint8Array>, request.header, upload);
  const header = new Headers(request.header);
  header.delete('content-length');
  try {
    return await handler({ ...request, header, body });
  } finally {
    if (!upload.isInUse) await upload.remove();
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
  const rest = JSON.stringify({ json: '', ...JSON.parse(await text(reply.body)) });
  const start = '{"json":"';
  const digits = bufferOf(file.bytes).toString('base64');
  const body = Buffer.allocUnsafe(digits.length + Buffer.byteLength(rest));
  let length = 0;
  for (const part of [start, digits, rest.slice(start.length)]) length += body.write(part, length);
  file.bytes = new Uint8Array();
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
    readMaxBytes: MAX_IMPORT_SIZE,
    interceptors: [...(options.interceptors ?? []), withUpload],
  });
  const forExports = handlersWith({ interceptors: [...(options.interceptors ?? []), setFileAside] });

  return (usual: UniversalHandler): UniversalHandler => {
    const { method } = usual;
    const typeOf = ({ header }: UniversalServerRequest) => header.get('content-type') ?? '';
    const swapFor = (
      handlers: typeof roomy,
      handle: (handler: UniversalHandler, request: UniversalServerRequest) => ReturnType<UniversalHandler>,
    ) => Object.assign((request: UniversalServerRequest) => handle(handlers.get(method) ?? usual, request), usual);
    if (method === FeedsService.method.importItems) return swapFor(forItems, withFileOnDisk);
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
