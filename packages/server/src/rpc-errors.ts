import type { DescMethod } from '@bufbuild/protobuf';
import { base64Decode } from '@bufbuild/protobuf/wire';
import { Code, type ConnectError } from '@connectrpc/connect';
import { createAsyncIterable, type UniversalServerResponse } from '@connectrpc/connect/protocol';
import { detailOf, invalid, quote, reasonOfCode, refusal } from '@freshet/base/errors';
import type { Call } from './gate.ts';
import type { HttpRequest } from './http.ts';

// The refusals that Connect makes itself, put as Freshet's own are.

/** Gives an error that has no ErrorDetail one, in place. Until the request is decoded, the fault is the request's. */
export function addDetail(error: ConnectError, isDecoded: boolean): void {
  if (detailOf(error)) return;
  const { code, rawMessage, details } =
    isDecoded || error.code === Code.DeadlineExceeded
      ? refusal(reasonOfCode(error.code), error.rawMessage, { code: error.code })
      : badRequest(error);
  Object.assign(error, { code, rawMessage, details });
}

/** Connect and protobuf-es give the limit and the field only in their text. */
function badRequest({ code, rawMessage }: ConnectError): ConnectError {
  if (code === Code.ResourceExhausted) {
    const [, limit] = /readMaxBytes (\d+)/.exec(rawMessage) ?? [];
    return refusal('REQUEST_TOO_LARGE', `The request is larger than ${limit ? `${limit} bytes` : 'the limit'}.`);
  }
  const [, type, key] = /^cannot decode message (\S+) from JSON: key "(.*)" is unknown$/s.exec(rawMessage) ?? [];
  if (key !== undefined) {
    return refusal('INVALID_REQUEST', `${type} has no field ${quote(key)}`, { field: key.slice(0, 100) });
  }
  const [, field] = /^cannot decode field \S+\.(\w+) from JSON/.exec(rawMessage) ?? [];
  // gRPC clients expect `unimplemented` for a compression that is not served.
  return refusal('INVALID_REQUEST', rawMessage, { field, ...(code === Code.Unimplemented && { code }) });
}

/** Connect would call a GET's malformed base64 an internal error. */
export function checkBase64(url: string): void {
  const query = new URL(url).searchParams;
  try {
    if (query.get('base64') === '1') base64Decode(query.get('message') ?? '');
  } catch {
    throw invalid('message', 'must be base64, since the query has base64=1');
  }
}

/** Connect turns some requests away with a status alone. This adds a sentence that says what to send. */
export function withHint(reply: UniversalServerResponse, method: DescMethod, call: Call): UniversalServerResponse {
  if (reply.body) return reply;
  call.outcome = 'invalid_argument';
  const header = new Headers(reply.header);
  header.set('content-type', 'text/plain; charset=utf-8');
  const hint = hintFor(reply.status, method, call.request);
  return { ...reply, header, body: createAsyncIterable([Buffer.from(`${hint}\n`)]) };
}

function hintFor(status: number, method: DescMethod, request: HttpRequest): string {
  if (status === 505) return `${method.name} needs HTTP/2.`;
  if (request.headers['content-type']?.startsWith('application/grpc-web-text')) {
    return 'gRPC-Web is served in binary only: send "Content-Type: application/grpc-web+proto".';
  }
  if (method.methodKind !== 'unary') {
    return `${method.name} is a stream: send a POST with "Content-Type: application/connect+json" and the JSON after a zero byte and its length in four bytes, or use a Connect or gRPC client.`;
  }
  if (status === 415 && request.method === 'GET') {
    return 'A GET takes its fields as JSON in the query, and no Content-Type: send ?encoding=json&message={"field":"value"}, URL-encoded.';
  }
  return `Send ${method.name} as a POST with "Content-Type: application/json" and a JSON object as the body, {} at the least.`;
}
