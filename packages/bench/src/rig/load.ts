import { once } from 'node:events';
import { connect } from 'node:net';
import { MINUTE, SECOND } from '@freshet/base/clock';
import { times } from '../content/random.ts';
import { type CpuMeter, median, secondsOf, timeCalls, withCpuMs } from './timing.ts';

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
async function openConnection({ url, headers = {} }: Get) {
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

export const CLIENTS = 16;

/** Becomes true when `seconds` have passed. */
export function after(seconds: number): () => boolean {
  const end = performance.now() + seconds * SECOND;
  return () => performance.now() >= end;
}

/** Requests under way at the end are waited for and counted, so a server that takes seconds over each loses none. */
async function applyLoad(get: Get, seconds: number) {
  const connections = await Promise.all(times(CLIENTS, () => openConnection(get)));
  const isOver = after(seconds);
  let answered = 0;
  async function repeat(connection: (typeof connections)[number]) {
    for (; !isOver(); answered++) await connection.get();
  }
  try {
    const elapsed = await secondsOf(() => Promise.all(connections.map(repeat)));
    return { answered, elapsed };
  } finally {
    for (const connection of connections) connection.close();
  }
}

export async function requestsPerSecond(get: Get, seconds: number): Promise<number> {
  const { answered, elapsed } = await applyLoad(get, seconds);
  return answered / elapsed;
}

/** What a request costs a server and its database under load. Unlike a rate, it changes little on a busy machine. */
export async function cpuMsPerRequest(get: Get, seconds: number, server: CpuMeter, database: CpuMeter) {
  const { result, serverMs, databaseMs } = await withCpuMs(server, database, () => applyLoad(get, seconds));
  return { server: serverMs / result.answered, database: databaseMs / result.answered };
}

/** The milliseconds that each of one client's requests took. */
export async function latencies(get: Get, isOver: () => boolean, pauseMs = 0): Promise<number[]> {
  const connection = await openConnection(get);
  return timeCalls(connection.get, isOver, pauseMs).finally(connection.close);
}

/** One client's median, in milliseconds, over some seconds. */
export const medianLatency = async (get: Get, seconds: number): Promise<number> =>
  median(await latencies(get, after(seconds)));

export async function fetchJson<T>(url: string, init?: RequestInit): Promise<T> {
  const response = await fetch(url, init);
  const text = await response.text();
  if (!response.ok) throw new Error(`${url} answered ${response.status}: ${text}`);
  return JSON.parse(text || 'null');
}
