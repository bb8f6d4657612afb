import type { DescMethod } from '@bufbuild/protobuf';
import { type ConnectError, createContextKey } from '@connectrpc/connect';
import { codeToString } from '@connectrpc/connect/protocol-connect';
import { refusal } from '@freshet/base/errors';
import type { Principal } from '@freshet/core/access';
import { Counter, Gauge, Histogram, type Registry } from 'prom-client';
import { isHealthMethod } from '../health.ts';
import { MAX_IN_FLIGHT, MAX_IN_FLIGHT_FOR_ACCOUNT } from '../limits.ts';

type Pool = keyof typeof MAX_IN_FLIGHT;

/** One admitted RPC. */
export interface Call {
  readonly method: DescMethod;
  /** A health check has none. */
  readonly caller: Principal | undefined;
  pool: Pool;
  /** Aborts the handler's `context.signal`. */
  readonly controller: AbortController;
  readonly startedAt: number;
  /** `ok` or a Connect code. It stays `malformed` when the request was too large or could not be decoded. */
  outcome: string;
}

export const callKey = createContextKey<Call | undefined>(undefined);

const LATENCY_BUCKETS = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30];

/** The RPCs in flight on one port: caps them, measures them and drains them. */
export class Calls {
  readonly #pools = new Map<Pool, Set<Call>>();
  /** How many calls each bounded account has in each pool, by `shareOf`. */
  readonly #shares = new Map<string, number>();
  readonly #finished: Counter<'method' | 'code'>;
  readonly #latency: Histogram<'method'>;
  #onDrained: (() => void) | undefined;

  constructor(metrics: Registry) {
    const registers = [metrics];
    this.#finished = new Counter({
      name: 'freshet_rpc_total',
      help: 'RPCs finished or refused, by method and Connect code.',
      labelNames: ['method', 'code'],
      registers,
    });
    this.#latency = new Histogram({
      name: 'freshet_rpc_duration_seconds',
      help: 'Time from the headers of an admitted unary RPC to the end of its response.',
      labelNames: ['method'],
      buckets: LATENCY_BUCKETS,
      registers,
    });
    const inFlight: Gauge<'pool'> = new Gauge({
      name: 'freshet_rpc_in_flight',
      help: 'RPCs in flight, by the pool whose cap they count against.',
      labelNames: ['pool'],
      registers,
      collect: () => {
        for (const [pool, calls] of this.#pools) inFlight.set({ pool }, calls.size);
      },
    });
  }

  get draining(): boolean {
    return this.#onDrained !== undefined;
  }

  /** Throws when there is no room. Every call that this admits must be passed to `finish`. */
  admit(method: DescMethod, caller: Principal | undefined): Call {
    if (this.draining) throw shuttingDown();
    const call = {
      method,
      caller,
      pool: poolOf(method),
      controller: new AbortController(),
      startedAt: performance.now(),
      outcome: 'malformed',
    };
    this.#enter(call.pool, call);
    return call;
  }

  /** Moves a call whose request has turned out large to the few places kept for those. Throws when there is none. */
  countAsImport(call: Call): void {
    if (call.pool === 'imports') return;
    this.#enter('imports', call);
    this.#leave(call.pool, call);
    call.pool = 'imports';
  }

  countRefusal(method: DescMethod, refusal: ConnectError): void {
    this.#finished.inc({ method: method.name, code: codeToString(refusal.code) });
  }

  finish(call: Call): void {
    const { method, outcome, startedAt } = call;
    this.#leave(call.pool, call);
    this.#finished.inc({ method: method.name, code: outcome });
    if (method.methodKind === 'unary') {
      this.#latency.observe({ method: method.name }, (performance.now() - startedAt) / 1000);
    }
    this.#reportIfDrained();
  }

  /** Refuses new calls, ends the streams, and resolves when nothing is left in flight. */
  drain(): Promise<void> {
    return new Promise((resolve) => {
      this.#onDrained = resolve;
      this.abort((call) => call.method.methodKind !== 'unary');
      this.#reportIfDrained();
    });
  }

  abort(selects: (call: Call) => boolean = () => true): void {
    const reason = shuttingDown();
    for (const calls of this.#pools.values()) {
      for (const call of calls) if (selects(call)) call.controller.abort(reason);
    }
  }

  #enter(pool: Pool, call: Call): void {
    const calls = this.#pools.get(pool) ?? new Set();
    if (calls.size >= MAX_IN_FLIGHT[pool]) throw atLimit('The server', MAX_IN_FLIGHT[pool], pool);
    const share = shareOf(pool, call.caller);
    if (share) {
      const taken = this.#shares.get(share) ?? 0;
      const allowed = MAX_IN_FLIGHT_FOR_ACCOUNT[pool] ?? Infinity;
      if (taken >= allowed) throw atLimit('The account', allowed, pool);
      this.#shares.set(share, taken + 1);
    }
    this.#pools.set(pool, calls.add(call));
  }

  #leave(pool: Pool, call: Call): void {
    this.#pools.get(pool)?.delete(call);
    const share = shareOf(pool, call.caller);
    if (!share) return;
    const taken = this.#shares.get(share) ?? 0;
    if (taken > 1) this.#shares.set(share, taken - 1);
    else this.#shares.delete(share);
  }

  #reportIfDrained(): void {
    if (this.#onDrained && [...this.#pools.values()].every((calls) => calls.size === 0)) this.#onDrained();
  }
}

function poolOf(method: DescMethod): Pool {
  const unary = method.methodKind === 'unary';
  if (isHealthMethod(method)) return unary ? 'health checks' : 'health watches';
  return unary ? 'calls' : 'streams';
}

function shareOf(pool: Pool, caller: Principal | undefined): string | undefined {
  return caller?.isBounded ? `${pool} ${caller.accountId}` : undefined;
}

function atLimit(who: 'The server' | 'The account', limit: number, pool: Pool): ConnectError {
  const message = `${who} is at its limit of ${limit} ${pool} at once: try again shortly.`;
  return refusal(who === 'The server' ? 'SERVER_BUSY' : 'ACCOUNT_LIMIT', message);
}

function shuttingDown(): ConnectError {
  return refusal('UNAVAILABLE', 'The server is shutting down.');
}
