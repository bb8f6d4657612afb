import { text } from 'node:stream/consumers';
import { type DescMethod, isMessage, ScalarType } from '@bufbuild/protobuf';
import {
  type ConnectRouter,
  type ConnectRouterOptions,
  createConnectRouter,
  createContextKey,
  type Interceptor,
} from '@connectrpc/connect';
import { createAsyncIterable, type UniversalHandler, type UniversalServerRequest } from '@connectrpc/connect/protocol';
import { bufferOf } from '@freshet/base/bytes';
import { refusal } from '@freshet/base/errors';
import { ExportItemsResponseSchema, FeedsService, ImportItemsRequestSchema } from '@freshet/proto';
import { MAX_IMPORT_SIZE } from './limits.ts';
import { Upload, uploadKey, withoutFile } from './upload.ts';

// Connect has one size limit for a whole service, so the RPCs that take or give a file come from other routers.

/** An RPC whose request carries a file. */
export const isImport = ({ input }: DescMethod) => input.fields.some((field) => field.scalar === ScalarType.BYTES);

/** Parsed, a JSON value can take thirty times its bytes. */
const MAX_VALUES = 250_000;

/** Connect's `textDecoder` for a request in JSON, which only its file's base64 may make large. */
function decodeIfFewValues(bytes: Uint8Array): string {
  const json = bufferOf(bytes);
  let count = 0;
  for (const separator of Buffer.from('{[,')) {
    for (let at = json.indexOf(separator); at >= 0; at = json.indexOf(separator, at + 1)) {
      if (++count > MAX_VALUES)
        throw refusal('INVALID_REQUEST', 'The request has too many values: send the file in base64.');
    }
  }
  return new TextDecoder().decode(bytes);
}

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
  const isConnectJson =
    /^application\/json/i.test(request.header.get('content-type') ?? '') ||
    (/[?&]encoding=json\b/.test(request.url) && request.method === 'GET');
  if (!isConnectJson) return handler(request);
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

/** The handler that suits such an RPC, in place of its usual one. Any other RPC keeps its own. */
export function withRoomForFile(
  usual: UniversalHandler,
  options: ConnectRouterOptions,
  register: (router: ConnectRouter) => void,
): UniversalHandler {
  const { method } = usual;
  function remade(interceptor: Interceptor, changes?: ConnectRouterOptions) {
    const interceptors = [...(options.interceptors ?? []), interceptor];
    const router = createConnectRouter({ ...options, ...changes, interceptors });
    register(router);
    return router.handlers.find((handler) => handler.method === method) ?? usual;
  }
  const through = (wrap: typeof withFileOnDisk, handler: UniversalHandler) =>
    Object.assign((request: UniversalServerRequest) => wrap(handler, request), usual);

  if (method === FeedsService.method.exportItems) return through(withNativeBase64, remade(setFileAside));
  if (!isImport(method)) return usual;
  const jsonOptions = { ...options.jsonOptions, textDecoder: { decode: decodeIfFewValues } };
  const handler = remade(withUpload, {
    readMaxBytes: MAX_IMPORT_SIZE,
    binaryOptions: { readUnknownFields: false },
    jsonOptions,
  });
  return method === FeedsService.method.importItems ? through(withFileOnDisk, handler) : handler;
}
