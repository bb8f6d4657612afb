import { once } from 'node:events';
import http from 'node:http';
import http2 from 'node:http2';
import net from 'node:net';
import { setImmediate } from 'node:timers/promises';
import { type Clock, MINUTE, SECOND } from '@freshet/base/clock';
import type { Logger } from '@freshet/base/log';
import { dialableUrl } from '@freshet/base/settings';
import type { HttpRequest, HttpResponse } from './http.ts';
import {
  HEADERS_TIMEOUT,
  IDLE_TIMEOUT,
  MAX_CONNECTIONS,
  MAX_HEADER_SIZE,
  MAX_PIPELINED,
  TRANSFER_TIMEOUT,
} from './limits.ts';

/** How an HTTP/2 connection starts, and no HTTP/1.1 request does. */
const HTTP2_START = 'PRI ';
/** In megabytes. Node's default of 10 resets streams when a few large responses share a connection. */
const HTTP2_SESSION_MEMORY = 128;
const BACKLOG = 4096;
const IDLE_SWEEP_INTERVAL = 20;

/** The port could not be opened. Its message is one sentence that names the setting to change. */
export class ListenError extends Error {
  override name = 'ListenError';
}

function whyNotListening(
  { code, message }: NodeJS.ErrnoException,
  host: string,
  port: number,
  portVariable: string,
): string {
  switch (code) {
    case 'EADDRINUSE':
      return `Port ${port} on ${host} is already in use: stop what is using it, or set ${portVariable} to another port.`;
    case 'EACCES':
      return `This user may not listen on port ${port}: set ${portVariable} to a port above 1023.`;
    default:
      return `Cannot listen on ${host} (${code ?? message}): set FRESHET_HOST to an address of this machine.`;
  }
}

/** One cleartext port that speaks HTTP/1.1 and HTTP/2. */
export class Listener {
  readonly #clock: Clock;
  readonly #sockets = new Set<net.Socket>();
  /** Connections that have not yet shown their protocol, or wait for their turn. */
  readonly #silent = new Set<net.Socket>();
  readonly #sessions = new Set<http2.Http2Session>();
  readonly #tcp = net.createServer({ noDelay: true, keepAlive: true, keepAliveInitialDelay: MINUTE });
  readonly #http2 = http2.createServer({ maxSessionMemory: HTTP2_SESSION_MEMORY });
  readonly #http1 = http.createServer({
    maxHeaderSize: MAX_HEADER_SIZE,
    headersTimeout: HEADERS_TIMEOUT,
    requestTimeout: TRANSFER_TIMEOUT,
    keepAliveTimeout: IDLE_TIMEOUT,
    connectionsCheckingInterval: 5 * SECOND,
  });
  #nextTurn = Promise.resolve();

  constructor(clock: Clock) {
    this.#clock = clock;
    this.#tcp.maxConnections = MAX_CONNECTIONS;
    this.#tcp.on('connection', (socket) => this.#accept(socket));
    this.#http2.on('session', (session) => this.#closeWhenIdle(session));
  }

  /** Resolves to the URL at which this machine reaches the port. */
  async listen(host: string, port: number, portVariable: string, log: Logger): Promise<string> {
    await once(this.#tcp.listen({ host, port, backlog: BACKLOG }), 'listening').catch((cause) => {
      throw new ListenError(whyNotListening(cause, host, port, portVariable), { cause });
    });
    this.#tcp.on('error', (err) => log.error({ err }, 'could not accept a connection'));
    // Node starts enforcing the HTTP/1.1 time-outs on this event.
    this.#http1.emit('listening');
    const bound = this.#tcp.address() as net.AddressInfo;
    return dialableUrl(bound.address, bound.port);
  }

  serve(handle: (request: HttpRequest, response: HttpResponse) => void): void {
    const pipelined = new WeakMap<net.Socket, number>();
    this.#http2.on('request', handle);
    this.#http1.on('request', (request, response) => {
      if (response.socket) return handle(request, response);
      // A pipelined request waits its turn, because until then its response would not hear of a hang-up.
      const { socket } = request;
      const waiting = pipelined.get(socket) ?? 0;
      if (waiting >= MAX_PIPELINED) return void socket.destroy();
      pipelined.set(socket, waiting + 1);
      response.once('socket', () => {
        pipelined.set(socket, (pipelined.get(socket) ?? 1) - 1);
        queueMicrotask(() => handle(request, response));
      });
    });
  }

  /** Tells HTTP/2 clients to take new calls elsewhere. The calls that are open go on. */
  sendGoaway(): void {
    for (const session of this.#sessions) session.close();
  }

  /** Frees the port, and resolves once every connection has finished its requests or been destroyed. */
  async close(): Promise<void> {
    const closed = once(this.#tcp.close(), 'close');
    for (const socket of this.#silent) socket.destroy();
    this.sendGoaway();
    this.#http1.close();
    // Node has no event for a connection that falls idle later.
    const sweep = setInterval(() => this.#http1.closeIdleConnections(), IDLE_SWEEP_INTERVAL);
    await closed;
    clearInterval(sweep);
  }

  destroyConnections(): void {
    for (const socket of this.#sockets) socket.destroy();
  }

  /** New connections begin one in each turn of the event loop, so that a crowd of them cannot hold up the others. */
  #inOwnTurn(begin: () => void): void {
    this.#nextTurn = this.#nextTurn.then(begin).then(() => setImmediate());
  }

  #accept(socket: net.Socket): void {
    const cancelTimeout = this.#clock.after(HEADERS_TIMEOUT, () => socket.destroy());
    const handOver = () => {
      const start: Buffer | null = socket.read(HTTP2_START.length);
      if (!start) return;
      if (start.length < HTTP2_START.length) return void socket.destroy();
      cancelTimeout();
      socket.off('readable', handOver).unshift(start);
      this.#inOwnTurn(() => {
        if (!this.#silent.delete(socket) || socket.destroyed) return;
        (start.toString('latin1') === HTTP2_START ? this.#http2 : this.#http1).emit('connection', socket);
      });
    };
    this.#sockets.add(socket);
    this.#silent.add(socket);
    socket.on('readable', handOver);
    socket.on('error', () => socket.destroy());
    socket.on('close', () => {
      cancelTimeout();
      this.#sockets.delete(socket);
      this.#silent.delete(socket);
    });
  }

  /** Node's own session time-out counts a quiet stream as idle, and would cut a watcher. */
  #closeWhenIdle(session: http2.Http2Session): void {
    const startTimeout = () => this.#clock.after(IDLE_TIMEOUT, () => session.destroy());
    let cancelTimeout = startTimeout();
    let open = 0;
    this.#sessions.add(session);
    session.on('stream', (stream) => {
      if (open++ === 0) cancelTimeout();
      stream.on('close', () => {
        if (--open === 0 && !session.destroyed) cancelTimeout = startTimeout();
      });
    });
    session.on('close', () => {
      cancelTimeout();
      this.#sessions.delete(session);
    });
  }
}
