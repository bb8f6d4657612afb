import { createContextKey, type HandlerContext } from '@connectrpc/connect';
import { refusal } from '@freshet/base/errors';

/** A `member` is an API key or a JWT that may write. */
export type Role = 'admin' | 'member' | 'reader';

/** Whom a credential stands for. */
export interface Principal {
  readonly role: Role;
  readonly accountId: number;
  /** Whether the FRESHET_ACCOUNT_* limits apply, as they do to every API key and JWT. */
  readonly isBounded: boolean;
  /** Set when the token is an API key. */
  readonly apiKeyId?: number;
  /** Set when the token is a JWT. */
  readonly expiresAt?: number;
}

/** A principal during one call, through whichever door it came. */
export interface Caller extends Principal {
  /** Aborts when the caller leaves, runs out of time or loses access. */
  readonly signal: AbortSignal;
  /** Milliseconds until the call's deadline, or Infinity. */
  timeLeft(): number;
  /** Drops the response with whatever it has not sent. An error could not reach a caller who has stopped reading. */
  cutOff(): void;
}

/** An operation that a reader may not call begins with this. */
export function requireRole({ role, isBounded }: Principal, least: 'member' | 'admin'): void {
  if (role === least || role === 'admin') return;
  const needed = least === 'member' && isBounded ? 'a key that is not read-only' : 'the admin token';
  throw refusal('ROLE', `This call needs ${needed}.`);
}

export const callerKey = createContextKey<Principal | undefined>(undefined);
export const cutOffKey = createContextKey(() => {});

/** Who is calling. With no tokens set, everyone who gets this far is an admin. */
export function callerOf(call: HandlerContext): Caller {
  const principal = call.values.get(callerKey);
  if (!principal) throw new Error(`${call.method.name} is open to anyone, so it has no caller`);
  const timeLeft = () => call.timeoutMs() ?? Infinity;
  return { ...principal, signal: call.signal, timeLeft, cutOff: call.values.get(cutOffKey) };
}

/** Gives a function that makes an RPC's handler of an operation. */
export const rpcsOf =
  <App>(app: App) =>
  <Input, Output>(operation: (app: App, caller: Caller, input: Input) => Output) =>
  (request: Input, call: HandlerContext): Output =>
    operation(app, callerOf(call), request);
