import type { IncomingMessage } from 'node:http';
import type { Readable, Transform } from 'node:stream';
import { createBrotliDecompress, createInflateRaw, createUnzip } from 'node:zlib';
import { FetchError } from './fetch-error.ts';

export interface BodyLimits {
  /** Counted after decompression. */
  maxSize: number;
  /** Keep the first `maxSize` bytes of a longer body, instead of refusing it. */
  truncate?: boolean;
  /** Sees each chunk, and ends the download by returning true. */
  hasEnough?(chunk: Buffer): boolean;
}

export const ACCEPT_ENCODING = 'gzip, deflate, br';

const DECODERS = new Map<string, () => Transform>([
  ['gzip', createUnzip],
  ['x-gzip', createUnzip],
  ['deflate', createUnzip],
  ['br', createBrotliDecompress],
]);

/** What zlib says of a stream that has no wrapper, and of junk after a whole gzip member. */
const BAD_WRAPPER = /incorrect header check|unknown compression method|invalid window size|unexpected end of file/;

const formatSize = (bytes: number) =>
  bytes >= 2 ** 20 ? `${+(bytes / 2 ** 20).toFixed(1)} MB` : `${+(bytes / 2 ** 10).toFixed(1)} KB`;

function collect(stream: Readable, { maxSize, truncate, hasEnough }: BodyLimits): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    const finish = () => resolve(Buffer.concat(chunks, Math.min(size, maxSize)));
    stream.on('error', reject);
    stream.on('end', finish);
    stream.on('data', function onData(chunk: Buffer) {
      chunks.push(chunk);
      size += chunk.length;
      if (size <= maxSize && !hasEnough?.(chunk)) return;
      stream.off('data', onData);
      if (size <= maxSize || truncate) return finish();
      reject(new FetchError('CONTENT_TOO_LARGE', `the body is too large: over the limit of ${formatSize(maxSize)}`));
    });
  });
}

/** The deflate stream behind a gzip header (RFC 1952), or all the bytes if they have none. */
function withoutGzipHeader(bytes: Buffer): Buffer {
  const [id1, id2, , flags = 0] = bytes;
  if (id1 !== 0x1f || id2 !== 0x8b) return bytes;
  const [CHECKSUM, EXTRA, NAME, COMMENT] = [2, 4, 8, 16];
  let offset = 10;
  if (flags & EXTRA) offset += 2 + bytes.readUInt16LE(offset);
  if (flags & NAME) offset = bytes.indexOf(0, offset) + 1;
  if (flags & COMMENT) offset = bytes.indexOf(0, offset) + 1;
  return bytes.subarray(flags & CHECKSUM ? offset + 2 : offset);
}

/** The decompressed body. Like curl, it reads raw deflate, and ignores what follows a gzip stream. */
export async function readBody(response: IncomingMessage, limits: BodyLimits): Promise<Buffer> {
  let decoder = DECODERS.get(response.headers['content-encoding']?.toLowerCase() ?? '')?.();
  if (!decoder) return collect(response, limits);

  const received = collect(response, { maxSize: limits.maxSize, truncate: limits.truncate });
  const decoded = collect(response.pipe(decoder), limits).catch(async (error: Error) => {
    if (error instanceof FetchError) throw error;
    response.resume();
    const bytes = await received;
    if (bytes.length === 0) return bytes;
    if (!BAD_WRAPPER.test(error.message)) throw error;
    decoder = createInflateRaw().end(withoutGzipHeader(bytes));
    return collect(decoder, { maxSize: limits.maxSize, truncate: limits.truncate });
  });
  try {
    // A broken connection fails the read at once, though the decoder still waits for more.
    return await Promise.race([decoded, received.then(() => decoded)]);
  } finally {
    // Left to the pipe, this could come later, and pause a response that is being drained.
    response.unpipe();
    decoder.destroy();
  }
}
