import type { IncomingHttpHeaders } from 'node:http';
import { createContextKey, type HandlerContext } from '@connectrpc/connect';
import { Budget, type Claim, type Claimant } from '@freshet/base/budget';
import { type Clock, SECOND } from '@freshet/base/clock';
import { refusal } from '@freshet/base/errors';
import { type Database, untilAborted } from '@freshet/db';
import type { Context } from '../context.ts';

export const REQUEST_ID_HEADER = 'x-request-id';

/** The id of an account that has not been made. No row has it, so reading it finds nothing. */
export const UNMADE_ACCOUNT_ID = 0;

/** All that is known of a request when its caller is found: no byte of the body has been read. */
export interface RequestHead {
  headers: IncomingHttpHeaders;
  rawHeaders: string[];
  httpVersion: string;
}

/** A `member` is an API key or a JWT that may write. */
export type Role = 'admin' | 'member' | 'reader';

/** Whom a credential stands for. */
export interface Principal {
  readonly role: Role;
  readonly accountId: number;
  /** Whether the FRESHET_ACCOUNT_* limits apply, as they do to every API key and JWT. */
  readonly isBounded: boolean;
  /** The account's limit, if it holds for this credential. */
  readonly callsPerSecond?: number;
  /** Set when the token is an API key. */
  readonly apiKeyId?: number;
  /** Set when the token is a JWT. */
  readonly expiresAt?: number;
  /** Set when the admin only reads an account that has not been made. */
  readonly unmadeAccountName?: string;
}

export interface SignedIn extends Principal {
  /** The headers that show the collector who is calling. It checks them again. */
  readonly credentials: Record<string, string>;
}

/** A principal during one call, through whichever door it came. */
export interface Caller extends SignedIn {
  /** Put it in each line that the call logs. */
  readonly requestId: string;
  /** Aborts when the caller leaves, runs out of time or loses access. */
  readonly signal: AbortSignal;
  /** Milliseconds until the call's deadline, or Infinity. */
  timeLeft(): number;
  /** Its part of the service's budget for heavy work, which it keeps until its answer has been read. */
  readonly claim: Claim;
}

export const claimantOf = (caller: Pick<Caller, 'accountId' | 'isBounded' | 'signal'>): Claimant => ({
  owner: caller.accountId,
  isUnbounded: !caller.isBounded,
  signal: caller.signal,
});

/** An operation that a reader may not call begins with this. */
export function requireRole({ role, isBounded }: Principal, least: 'member' | 'admin'): void {
  if (role === least || role === 'admin') return;
  const needed = least === 'member' && isBounded ? 'a key that is not read-only' : 'the admin token';
  throw refusal('ROLE', `This call needs ${needed}.`);
}

/** Records who made or ended something that gives access to an account. */
export function logChange({ log }: Pick<Context, 'log'>, caller: Caller, subject: object, message: string): void {
  const { requestId, accountId, role, apiKeyId } = caller;
  log.info({ requestId, accountId, ...subject, by: role, byApiKeyId: apiKeyId }, message);
}

export const callerKey = createContextKey<Caller | undefined>(undefined);

/** Who is calling. With no tokens set, everyone who gets this far is an admin. */
export function callerOf(call: HandlerContext): Caller {
  const caller = call.values.get(callerKey);
  if (!caller) throw new Error(`${call.method.name} is open to anyone, so it has no caller`);
  return caller;
}

/** Gives a function that makes an RPC's handler of an operation. */
export const rpcsOf =
  <App>(app: App) =>
  <Input, Output>(operation: (app: App, caller: Caller, input: Input) => Output) =>
  (request: Input, call: HandlerContext): Output =>
    operation(app, callerOf(call), request);

export const denied = (message: string) => refusal('ROLE', message);

export const unauthenticated = (message: string) => refusal('UNAUTHENTICATED', message);

export const jwtExpired = () => unauthenticated('The JWT has expired.');

export const accountDeleted = () => unauthenticated('The account was deleted.');

/** Runs a caller's costly queries in its account's turn, on a database that stops them when the caller leaves. */
export type QueryTurns = <T>(caller: Caller, work: (db: Database) => Promise<T>) => Promise<T>;

/** Costly queries get half of the connections, and one account's a fifth, so the usual ones always find one free. */
export function createQueryTurns(db: Database, clock: Clock, poolSize: number): QueryTurns {
  const turns = new Budget(clock, {
    size: Math.ceil(poolSize / 2),
    share: Math.ceil(poolSize / 5),
    maxWaiting: 256,
    longestWait: 15 * SECOND,
  });
  return (caller, work) => turns.inTurn(claimantOf(caller), () => work(untilAborted(db, caller.signal)));
}
