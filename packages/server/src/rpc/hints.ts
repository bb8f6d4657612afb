import type { DescMethod } from '@bufbuild/protobuf';
import { createAsyncIterable, type UniversalServerResponse } from '@connectrpc/connect/protocol';
import type { HttpRequest } from '../http.ts';

/** Connect turns some requests away with a status alone. This adds a sentence that says what to send. */
export function withHint(
  reply: UniversalServerResponse,
  method: DescMethod,
  request: HttpRequest,
): UniversalServerResponse {
  const hint = reply.body ? undefined : hintFor(reply.status, method, request);
  if (!hint) return reply;
  const header = new Headers(reply.header);
  header.set('content-type', 'text/plain; charset=utf-8');
  return { ...reply, header, body: createAsyncIterable([Buffer.from(`${hint}\n`)]) };
}

function hintFor(status: number, method: DescMethod, request: HttpRequest): string | undefined {
  if (status === 505) return `${method.name} needs HTTP/2.`;
  if (status !== 405 && status !== 415) return undefined;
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
