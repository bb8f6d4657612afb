import http, { type ClientRequest, type IncomingMessage, type RequestOptions } from 'node:http';
import https from 'node:https';
import { Duplex, type Readable } from 'node:stream';
import { createInflateRaw } from 'node:zlib';
import { KB } from '@freshet/base/bytes';
import type { Request } from 'got';

// Responses that curl and browsers read, but Node and got alone would not.

/** What a second try does: it takes a new `connection`, or also looks past the `wrapper` of a compressed body. */
export type Mending = 'connection' | 'wrapper';

const MAX_HEADER_SIZE = 128 * KB;
/** Lenient parsing reads folded headers and LF-only lines. Its risk, smuggling, is to those who forward requests. */
const PARSING = { insecureHTTPParser: true, maxHeaderSize: MAX_HEADER_SIZE };
const BAD_LENGTH = ['HPE_UNEXPECTED_CONTENT_LENGTH', 'HPE_INVALID_CONTENT_LENGTH'];
/** What zlib says of a stream that has no wrapper, and of junk after a whole gzip member. */
const BAD_WRAPPER = /incorrect header check|unknown compression method|invalid window size|unexpected end of file/;

const LENGTH_LINE = /^content-length:(.*)\r?\n/gim;

const escapeByte = (byte: string) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`;

function prepareForGot(response: IncomingMessage): void {
  const { headers, socket, statusCode = 0 } = response;
  if (headers['content-encoding']?.toLowerCase() === 'x-gzip') headers['content-encoding'] = 'gzip';
  if (statusCode < 300) return;
  // Servers write raw paths, in any encoding, and want the same bytes back.
  if (headers.location) headers.location = headers.location.replace(/[\x80-\xff]/g, escapeByte);
  // Nobody wants this body. got would drain a redirect's without limit, and fail the next hop if it broke off.
  delete headers['content-encoding'];
  process.nextTick(() => {
    if (response.complete) return;
    response.complete = true;
    socket.destroy();
  });
}

/**
 * Stray bytes after a whole response do not spoil it. Written where it is assigned, the function would be made in V8's old
 * space, and keep every request in memory until a major collection.
 */
function emitUnlessStray(request: ClientRequest, response: IncomingMessage) {
  const emit = request.emit.bind(request);
  return (event: string, ...values: unknown[]) => (event === 'error' && response.complete) || emit(event, ...values);
}

/** For got's `request` option. Its many other options are unset, and Node is slow to copy them. */
export function lenientRequest(url: URL, { agent, method, headers }: RequestOptions): ClientRequest {
  const request = (url.protocol === 'https:' ? https : http).request(url, { agent, method, headers, ...PARSING });
  request.once('response', (response) => {
    prepareForGot(response);
    request.emit = emitUnlessStray(request, response);
  });
  // got listens for the first error only.
  return request.on('error', () => {});
}

/** The second try that may get past `error`, if any. */
export function mendingFor(
  { code = '', message }: NodeJS.ErrnoException,
  stream: Request,
  isGet: boolean,
): Mending | undefined {
  const wasIdleSocketClosed = code === 'ECONNRESET' && stream.reusedSocket && !stream.timings?.response;
  if (wasIdleSocketClosed || (isGet && BAD_LENGTH.includes(code))) return 'connection';
  return isGet && code.startsWith('Z_') && BAD_WRAPPER.test(message) ? 'wrapper' : undefined;
}

/** Reads the deflate stream behind a gzip header (RFC 1952), or one that has no header, and ignores what follows. */
export function inflateWithoutWrapper(bytes: Buffer): Readable {
  const [id1, id2, , flags = 0] = bytes;
  if (id1 !== 0x1f || id2 !== 0x8b) return createInflateRaw().end(bytes);
  const [CHECKSUM, EXTRA, NAME, COMMENT] = [2, 4, 8, 16];
  let offset = 10;
  if (flags & EXTRA) offset += 2 + bytes.readUInt16LE(offset);
  if (flags & NAME) offset = bytes.indexOf(0, offset) + 1;
  if (flags & COMMENT) offset = bytes.indexOf(0, offset) + 1;
  return createInflateRaw().end(bytes.subarray(flags & CHECKSUM ? offset + 2 : offset));
}

/** RFC 9110 lets a Content-Length that repeats one value be read as that value. Values that differ stay an error. */
function withOneLength(head: string): string {
  const lengths = [...head.matchAll(LENGTH_LINE)].flatMap(([, list = '']) => list.split(',').map((n) => n.trim()));
  if (new Set(lengths).size !== 1) return head;
  return head.replace(LENGTH_LINE, '').replace('\n', () => `\nContent-Length: ${lengths[0]}\r\n`);
}

/** Wraps a connection for one request, since Node's parser refuses a repeated Content-Length however lenient. */
export function mergeRepeatedLength(socket: Duplex): Duplex {
  const wrapped = new Duplex({
    read: () => socket.resume(),
    write: (chunk, _encoding, done) => socket.write(chunk, done),
    destroy(error, done) {
      socket.destroy();
      done(error);
    },
  });
  let start: string | undefined = '';
  socket.on('data', (chunk: Buffer) => {
    if (start === undefined) return wrapped.push(chunk) || socket.pause();
    start += chunk.toString('latin1');
    const headEnd = start.search(/\n\r?\n/) + 1;
    if (headEnd === 0 && start.length <= MAX_HEADER_SIZE) return;
    const mended = withOneLength(start.slice(0, headEnd)) + start.slice(headEnd);
    start = undefined;
    return wrapped.push(mended, 'latin1');
  });
  socket.on('end', () => wrapped.push(null));
  socket.on('error', (error) => wrapped.destroy(error));
  return wrapped;
}
