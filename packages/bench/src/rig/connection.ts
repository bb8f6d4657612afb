import { once } from 'node:events';
import { connect } from 'node:net';
import { MINUTE } from '@freshet/base/clock';

export interface Get {
  url: string;
  headers?: Record<string, string>;
}

const ANSWER_TIME = 10 * MINUTE;
const LAST_CHUNK = '\r\n0\r\n\r\n';
const MAX_HEAD = 2048;

/** Shared by every connection, since no body is kept. */
const buffer = Buffer.alloc(256 * 1024);

/**
 * A keep-alive connection that repeats one GET and only finds where each answer ends. node:http's client costs more
 * than the fastest servers measured here, and would be what gets measured. A chunked body must hold no raw CRLF.
 */
export async function openConnection({ url, headers = {} }: Get) {
  const { host, hostname, port, pathname, search } = new URL(url);
  const fields = Object.entries({ host, ...headers }).map(([name, value]) => `${name}: ${value}\r\n`);
  const request = Buffer.from(`GET ${pathname}${search} HTTP/1.1\r\n${fields.join('')}\r\n`);

  let waiting: { resolve(): void; reject(error: Error): void } | undefined;
  let head = '';
  let tail = '';
  /** Undefined until the head is whole; Infinity for a chunked body. */
  let remaining: number | undefined;

  function readHead(size: number): void {
    const earlier = head.length;
    head += buffer.toString('latin1', 0, Math.min(size, MAX_HEAD));
    const end = head.indexOf('\r\n\r\n');
    if (end < 0) return;
    if (!head.startsWith('HTTP/1.1 200')) socket.destroy(new Error(`${url} answered ${head}`));
    const length = Number(/content-length: (\d+)/i.exec(head.slice(0, end))?.[1] ?? Infinity);
    remaining = length + end + 4 - earlier;
    head = '';
  }

  function onRead(size: number): boolean {
    if (remaining === undefined) readHead(size);
    if (remaining === undefined || socket.destroyed) return true;
    remaining -= size;
    if (remaining === Infinity) {
      tail = (tail + buffer.toString('latin1', Math.max(0, size - LAST_CHUNK.length), size)).slice(-LAST_CHUNK.length);
      if (tail === LAST_CHUNK) remaining = 0;
    }
    if (remaining === 0) {
      remaining = undefined;
      waiting?.resolve();
    }
    return true;
  }

  const socket = connect({ host: hostname, port: Number(port), noDelay: true, onread: { buffer, callback: onRead } });
  const closed = () => new Error(`The connection for ${url} closed.`);
  socket.setTimeout(ANSWER_TIME, () => socket.destroy(new Error(`${url} did not answer.`)));
  socket.on('error', (error) => waiting?.reject(error));
  socket.on('close', () => waiting?.reject(closed()));
  await once(socket, 'connect');

  const get = () =>
    new Promise<void>((resolve, reject) => {
      if (socket.destroyed) return reject(closed());
      waiting = { resolve, reject };
      socket.write(request);
    });
  return { get, close: () => socket.destroy() };
}
