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
import { bufferOf } from '@freshet/base/bytes';
import { refusal } from '@freshet/base/errors';
import { ExportItemsResponseSchema, FeedsService, ImportItemsRequestSchema } from '@freshet/proto';
import { MAX_IMPORT_SIZE } from './limits.ts';
import { Upload, uploadKey, withoutFile } from './upload.ts';

// Connect has one size limit for a whole service, so the RPCs that take or give a file come from other routers.

/** An RPC whose request carries a file. */
export const isImport = ({ input }: DescMethod) => input.fields.some((field) => field.scalar === ScalarType.BYTES);

type Handle = (request: UniversalServerRequest) => ReturnType<UniversalHandler>;

/** Parsed, a JSON value can take thirty times its bytes. Compressed bytes of the largest size look like fewer than these. */
const MAX_VALUES = 250_000;

/** Gives a function that passes on the pieces of a request in JSON, which only its file's base64 may make large. */
function valueCounter() {
  let count = 0;
  return <Bytes extends Uint8Array>(bytes: Bytes): Bytes => {
    const json = bufferOf(bytes);
    for (const separator of Buffer.from('{[,')) {
      for (let at = json.indexOf(separator); at >= 0; at = json.indexOf(separator, at + 1)) {
        if (++count > MAX_VALUES)
          throw refusal('INVALID_REQUEST', 'The request has too many values: send the file in base64.');
      }
    }
    return bytes;
  };
}

async function* withFewValues(body: AsyncIterable<Uint8Array>) {
  const counted = valueCounter();
  for await (const chunk of body) yield counted(chunk);
}

const checkingValues = (compression: Compression): Compression => ({
  ...compression,
  decompress: (bytes, readMaxBytes) => compression.decompress(bytes, readMaxBytes).then(valueCounter()),
});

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

async function withFileOnDisk(handler: Handle, request: UniversalServerRequest) {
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
  const forImports: ConnectRouterOptions = {
    readMaxBytes: MAX_IMPORT_SIZE,
    binaryOptions: { readUnknownFields: false },
    interceptors: [...(options.interceptors ?? []), withUpload],
  };
  const forBinaryImports = handlersWith(forImports);
  const forJsonImports = handlersWith({
    ...forImports,
    acceptCompression: options.acceptCompression?.map(checkingValues),
  });
  const forExports = handlersWith({ interceptors: [...(options.interceptors ?? []), setFileAside] });

  return (usual: UniversalHandler): UniversalHandler => {
    const { method } = usual;
    const typeOf = ({ header }: UniversalServerRequest) => header.get('content-type') ?? '';
    const swapFor = (handle: Handle) => Object.assign(handle, usual);
    const by = (handlers: typeof forExports) => handlers.get(method) ?? usual;
    if (method === FeedsService.method.exportItems) {
      return swapFor((request) => {
        const handler = by(forExports);
        const isConnectJson =
          /^application\/json/i.test(typeOf(request)) ||
          (/[?&]encoding=json\b/.test(request.url) && request.method === 'GET');
        return isConnectJson ? withNativeBase64(handler, request) : handler(request);
      });
    }
    if (!isImport(method)) return usual;
    const handleImport: Handle = (request) =>
      /json/i.test(typeOf(request))
        ? by(forJsonImports)({ ...request, body: withFewValues(request.body as AsyncIterable<Uint8Array>) })
        : by(forBinaryImports)(request);
    return swapFor(
      method === FeedsService.method.importItems ? (request) => withFileOnDisk(handleImport, request) : handleImport,
    );
  };
}
