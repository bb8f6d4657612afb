import { once } from 'node:events';
import type { Writable } from 'node:stream';
import { brotliCompressSync, createBrotliCompress, createGzip, gzipSync } from 'node:zlib';
import { LIGHT } from '@freshet/base/budget';
import { KB } from '@freshet/base/bytes';
import { CHEAP_COMPRESSION, type Exchange, encodeJson } from '@freshet/server';

const COMPRESS_MIN_SIZE = KB;

/** The quicker first. */
const ENCODINGS = [
  { name: 'br', compress: brotliCompressSync, createStream: createBrotliCompress },
  { name: 'gzip', compress: gzipSync, createStream: createGzip },
];

function encodingFor({ request }: Exchange) {
  const entries = String(request.headers['accept-encoding']).split(',');
  const taken = entries.flatMap((entry) => {
    const [name = '', weight = 1] = entry.split(/;\s*q=/);
    return Number(weight) > 0 ? name.trim() : [];
  });
  return ENCODINGS.find(({ name }) => taken.includes(name));
}

const headersOf = (encoding?: { name: string }) => ({
  'content-type': 'application/json; charset=utf-8',
  'cache-control': 'no-store',
  'x-content-type-options': 'nosniff',
  ...(encoding && { 'content-encoding': encoding.name }),
});

/**
 * Sends each part when the client has taken those before it, and has the next one made meanwhile. A part comes in
 * pieces, since V8 is slow to make one long string.
 */
export async function streamJson(
  exchange: Exchange,
  parts: Iterable<string[]> | AsyncIterable<string[]>,
): Promise<void> {
  const { response } = exchange;
  const signal = exchange.signal();
  const encoding = encodingFor(exchange);
  // With room for a whole part, it works without coming back to the main thread.
  const compressor = encoding?.createStream({ ...CHEAP_COMPRESSION, chunkSize: LIGHT });
  const body: Writable = compressor ?? response;
  let drained: Promise<unknown> | undefined;
  for await (const part of parts) {
    const bytes = encodeJson(...part);
    await drained;
    // By now a refusal may have been sent in its place.
    signal.throwIfAborted();
    if (!response.headersSent) {
      response.writeHead(200, headersOf(encoding));
      compressor?.pipe(response);
    }
    drained = body.write(bytes) ? undefined : once(body, 'drain', { signal }).catch(() => {});
  }
  body.end();
}

/** A light answer is compressed sooner than it could be handed to a thread. */
export async function sendJson(exchange: Exchange, json: string): Promise<void> {
  if (json.length > LIGHT) return streamJson(exchange, [[json]]);
  const encoding = json.length < COMPRESS_MIN_SIZE ? undefined : encodingFor(exchange);
  const body = encoding?.compress(json, CHEAP_COMPRESSION) ?? Buffer.from(json);
  exchange.signal().throwIfAborted();
  exchange.response.writeHead(200, { ...headersOf(encoding), 'content-length': body.length });
  exchange.response.end(body);
}
