import type { Clock } from '@freshet/base/clock';
import { type HttpRequest, type HttpResponse, sendText } from './http.ts';
import { MAX_BODIES_SIZE, TRANSFER_TIMEOUT } from './limits.ts';

export interface Exchange {
  request: HttpRequest;
  response: HttpResponse;
  /** Without the query, and not decoded. */
  path: string;
  /**
   * Reads the body as it was sent; call it once the request is known to be wanted. A body past `maxSize` is answered
   * 413 and one that there is no room for 503, by an error that the handler should let pass.
   */
  readBody(maxSize: number): Promise<Buffer>;
}

/** A plain HTTP route, which needs no token. */
export interface Route {
  /** GET answers HEAD too. */
  method: 'GET' | 'POST';
  /** A whole path, or a prefix followed by `*`. */
  path: string;
  /** Sends the answer. A failure is logged and answered 500, or 503 when the database is down. */
  handle(exchange: Exchange): unknown;
}

class BodyRefusal extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

/** Serves plain HTTP routes. The first that matches wins. */
export class RouteTable {
  readonly #routes: Route[];
  readonly #clock: Clock;
  /** Of the bodies whose handlers have not finished. */
  #bytesHeld = 0;

  constructor(routes: Route[], clock: Clock) {
    this.#routes = routes;
    this.#clock = clock;
  }

  find({ method }: HttpRequest, path: string): Route | undefined {
    return this.#routes.find(
      (route) =>
        route.method === (method === 'HEAD' ? 'GET' : method) &&
        (route.path.endsWith('*') ? path.startsWith(route.path.slice(0, -1)) : path === route.path),
    );
  }

  async serve(route: Route, request: HttpRequest, response: HttpResponse, path: string): Promise<void> {
    let size = 0;
    const readBody = async (maxSize: number) => {
      const tooLarge = () => new BodyRefusal(413, `The body is larger than ${maxSize} bytes.`);
      if (Number(request.headers['content-length']) > maxSize) throw tooLarge();
      const chunks: Buffer[] = [];
      for await (const chunk of this.#chunksOf(request, response)) {
        size += chunk.length;
        this.#bytesHeld += chunk.length;
        if (size > maxSize) throw tooLarge();
        // A body on its own may have all that its route allows.
        if (this.#bytesHeld > Math.max(MAX_BODIES_SIZE, size)) throw new BodyRefusal(503, 'Busy: try again shortly.');
        chunks.push(chunk);
      }
      return Buffer.concat(chunks);
    };
    try {
      await route.handle({ request, response, path, readBody });
    } catch (error) {
      if (!(error instanceof BodyRefusal)) throw error;
      sendText(response, error.status, `${error.message}\n`);
    } finally {
      this.#bytesHeld -= size;
      // Discards what was not read, so that a client which is still sending gets to read the answer.
      request.resume();
    }
  }

  async *#chunksOf(request: HttpRequest, response: HttpResponse): AsyncGenerator<Buffer> {
    const cancelTimeout = this.#clock.after(TRANSFER_TIMEOUT, () => response.destroy());
    try {
      yield* request.iterator({ destroyOnReturn: false });
    } catch {
      throw cutShort();
    } finally {
      cancelTimeout();
    }
    // An HTTP/2 stream that was reset just ends.
    if (request.aborted) throw cutShort();
  }
}

const cutShort = () => new BodyRefusal(400, 'The body was cut short.');
