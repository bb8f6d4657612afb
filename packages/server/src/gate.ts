import { randomBytes } from 'node:crypto';
import { ConnectError } from '@connectrpc/connect';
import { type Budget, type Claim, type Claimant, LIGHT } from '@freshet/base/budget';
import { type Clock, SECOND } from '@freshet/base/clock';
import { addToCount } from '@freshet/base/collections';
import { refusal } from '@freshet/base/errors';
import type { Logger } from '@freshet/base/log';
import type { Metrics } from '@freshet/base/metrics';
import { type Access, type Caller, claimantOf, REQUEST_ID_HEADER, type SignedIn } from '@freshet/core/access';
import { CallRates } from './call-rates.ts';
import { type HttpRequest, type HttpResponse, hasClosed, onClose } from './http.ts';
import { MAX_IN_FLIGHT, MAX_IN_FLIGHT_FOR_ACCOUNT, type Pool, TRANSFER_TIMEOUT } from './limits.ts';
import { createMeasure } from './metrics.ts';

// Every request passes here, RPC or not, for its id, its caller, its place among those in flight and its metrics.

/** A body is held once as it came, and once decoded. */
export const BODY_WEIGHT = 2;

const ID_PREFIX = randomBytes(6).toString('hex');
let idCount = 0;

/** An id that a proxy or the feeds service has given is kept, so that all their logs agree. */
export function requestIdOf({ headers }: HttpRequest): string {
  const given = headers[REQUEST_ID_HEADER];
  return typeof given === 'string' && /^[\w-]{1,64}$/.test(given) ? given : `${ID_PREFIX}-${++idCount}`;
}

const hungUp = () => refusal('CANCELED', 'The caller hung up.');
const shuttingDown = () => refusal('UNAVAILABLE', 'The server is shutting down.');

/** One request, from its headers until its response has closed and its work has ended. */
export class Call {
  readonly id: string;
  readonly startedAt = performance.now();
  caller: Caller | undefined;
  pool: Pool | undefined;
  /** An RPC's: `ok` or a Connect code. */
  outcome = 'canceled';
  /** It may outlast the response, and keeps the call's place until it settles. */
  work: Promise<unknown> | undefined;
  /** Its part of the budget, from when it has a caller or reads a body. */
  claim: Claim | undefined;
  stopWatchingAccess: (() => void) | undefined;
  #controller: AbortController | undefined;
  #cancelTimeout: (() => void) | undefined;

  constructor(
    readonly kind: 'unary' | 'stream' | 'route',
    /** The RPC's name, or the route's path. */
    readonly name: string,
    readonly request: HttpRequest,
    readonly response: HttpResponse,
    private readonly clock: Clock,
  ) {
    this.id = requestIdOf(request);
  }

  /** Made on first use, since a cached thumbnail needs none. */
  get signal(): AbortSignal {
    this.#controller ??= new AbortController();
    return this.#controller.signal;
  }

  abort(reason: ConnectError): void {
    this.#controller ??= new AbortController();
    this.#controller.abort(reason);
  }

  /** Drops the response unless `endTransfer` is called in time. */
  beginTransfer(): void {
    this.endTransfer();
    if (hasClosed(this.response)) return;
    this.#cancelTimeout = this.clock.after(TRANSFER_TIMEOUT, () => this.response.destroy());
  }

  endTransfer(): void {
    this.#cancelTimeout?.();
  }

  /** Passes on the request's body, which must arrive whole and in time, and no faster than there is room for it. */
  async *receive(body: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
    this.beginTransfer();
    let size = 0;
    try {
      for await (const chunk of body) {
        size += chunk.length;
        await this.claim?.receive(size);
        this.claim?.awaitClient();
        yield chunk;
      }
    } catch (error) {
      throw error instanceof ConnectError ? error : hungUp();
    }
    this.endTransfer();
    // An HTTP/2 stream that was reset just ends.
    if (this.request.aborted) throw hungUp();
    if (size > LIGHT) await this.claim?.hold(size * BODY_WEIGHT);
  }

  /** An answer takes memory until its client has read it. */
  countAnswer(size: number): void {
    if (size > LIGHT || this.claim?.size) this.claim?.awaitClient(size);
  }

  get logFields() {
    return { requestId: this.id, [this.kind === 'route' ? 'route' : 'rpc']: this.name };
  }
}

export interface GateOptions {
  log: Logger;
  access: Access;
  budget: Budget;
  /** Served at /metrics, with the gate's and the process's metrics added. Each server needs its own. */
  metrics: Metrics;
  /** Whether a handler's error means that the database is down. */
  isUnavailable(error: unknown): boolean;
  clock: Clock;
}

export class Gate {
  readonly #pools = new Map<Pool, Set<Call>>();
  /** How many calls each bounded account has in each pool, by `shareOf`. */
  readonly #shares = new Map<string, number>();
  readonly #rates: CallRates;
  readonly #measure: (call: Call) => void;
  #onDrained: (() => void) | undefined;

  constructor(private readonly options: GateOptions) {
    this.#rates = new CallRates(options.clock);
    this.#measure = createMeasure(options, this.#pools);
  }

  get isDraining(): boolean {
    return this.#onDrained !== undefined;
  }

  open(kind: Call['kind'], name: string, request: HttpRequest, response: HttpResponse): Call {
    const call = new Call(kind, name, request, response, this.options.clock);
    response.setHeader(REQUEST_ID_HEADER, call.id);
    onClose(response, () => {
      if (!response.writableEnded) call.abort(hungUp());
      call.endTransfer();
      call.stopWatchingAccess?.();
      this.#measure(call);
      const leave = () => {
        call.claim?.close();
        this.leave(call);
      };
      if (call.work) call.work.then(leave, leave);
      else leave();
    });
    return call;
  }

  /** Lets `send` answer from memory, and says whether it did. Such a request is named and counted, but holds no place. */
  passAtOnce(name: string, request: HttpRequest, response: HttpResponse, send: (id: string) => boolean): boolean {
    const call = new Call('route', name, request, response, this.options.clock);
    if (this.isDraining || !send(call.id)) return false;
    this.#measure(call);
    return true;
  }

  /** Gives the call a place in `pool`, for any that it had. Throws when there is none. */
  admit(call: Call, pool: Pool, caller = call.caller): void {
    if (hasClosed(call.response)) throw hungUp();
    if (this.isDraining && !call.pool && pool !== 'probes') throw shuttingDown();
    const calls = this.#pools.get(pool) ?? new Set();
    if (calls.size >= MAX_IN_FLIGHT[pool]) throw atLimit('SERVER_BUSY', MAX_IN_FLIGHT[pool], pool);
    const share = shareOf(pool, caller);
    if (share) {
      const taken = this.#shares.get(share) ?? 0;
      const allowed = MAX_IN_FLIGHT_FOR_ACCOUNT[pool] ?? Infinity;
      if (taken >= allowed) throw atLimit('ACCOUNT_LIMIT', allowed, pool);
      addToCount(this.#shares, share, 1);
    }
    this.#pools.set(pool, calls.add(call));
    this.leave(call);
    call.pool = pool;
    call.caller = caller;
  }

  /** Admits the call within its account's rate and share of `pool`, and aborts it if the caller loses access. */
  admitCaller(call: Call, pool: Pool, signedIn: SignedIn, deadline: Pick<Caller, 'signal' | 'timeLeft'>): Caller {
    this.#rates.count(signedIn);
    const claim = this.claimFor(call, { ...claimantOf({ ...signedIn, ...deadline }), isPatient: pool === 'streams' });
    const caller = { ...signedIn, ...deadline, requestId: call.id, claim };
    this.admit(call, pool, caller);
    call.stopWatchingAccess = this.options.access.revocations.watch(caller, (reason) => call.abort(reason));
    return caller;
  }

  /** An error could not reach a client that has stalled, so its response is dropped. */
  claimFor(call: Call, claimant: Claimant): Claim {
    call.claim ??= this.options.budget.open({ ...claimant, cutOff: () => void call.response.destroy() });
    return call.claim;
  }

  /** Decides what the caller is told of a failure, and logs one that is our own fault. */
  async explain(call: Call, err: unknown): Promise<ConnectError> {
    const { log, access, isUnavailable } = this.options;
    if (err instanceof ConnectError) return err;
    if (isUnavailable(err)) {
      log.debug({ err, ...call.logFields }, 'the database is unavailable');
      return refusal('UNAVAILABLE', 'The database is unavailable: try again shortly.');
    }
    // A write fails on a foreign key when its account has just been deleted.
    const revocation = call.caller && (await access.revocations.reasonFor(call.caller));
    if (revocation) return revocation;
    log.error({ err, ...call.logFields }, call.kind === 'route' ? 'a request failed' : 'an RPC failed');
    return refusal('INTERNAL', 'Internal error: the server has logged the cause.');
  }

  /** Refuses new calls, ends the streams, and resolves when nothing is left in flight. */
  drain(): Promise<void> {
    return new Promise((resolve) => {
      this.#onDrained = resolve;
      this.abort((call) => call.kind === 'stream');
      this.#reportIfDrained();
    });
  }

  abort(selects: (call: Call) => boolean = () => true): void {
    const reason = shuttingDown();
    for (const calls of this.#pools.values()) for (const call of calls) if (selects(call)) call.abort(reason);
  }

  /** Frees the call's place, if it still has one. */
  leave(call: Call): void {
    if (!call.pool || !this.#pools.get(call.pool)?.delete(call)) return;
    const share = shareOf(call.pool, call.caller);
    if (share) addToCount(this.#shares, share, -1);
    this.#reportIfDrained();
  }

  #reportIfDrained(): void {
    if (this.#onDrained && [...this.#pools.values()].every((calls) => calls.size === 0)) this.#onDrained();
  }
}

const shareOf = (pool: Pool, caller?: Caller) => (caller?.isBounded ? `${pool} ${caller.accountId}` : undefined);

function atLimit(reason: 'SERVER_BUSY' | 'ACCOUNT_LIMIT', limit: number, pool: Pool): ConnectError {
  const who = reason === 'SERVER_BUSY' ? 'server' : 'account';
  return refusal(reason, `The ${who} is at its limit of ${limit} ${pool} at once: try again shortly.`, {
    retryAfter: reason === 'ACCOUNT_LIMIT' ? SECOND : undefined,
  });
}
