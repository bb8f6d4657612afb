import { createContextKey, type HandlerContext } from '@connectrpc/connect';

/** A `member` is an API key or a JWT that may write. */
export type Role = 'admin' | 'member' | 'reader';

export interface Caller {
  readonly role: Role;
  readonly accountId: number;
  /** Whether the FRESHET_ACCOUNT_* limits apply, as they do to every API key and JWT. */
  readonly isBounded: boolean;
  /** Set when the token is an API key. */
  readonly apiKeyId?: number;
  /** Set when the token is a JWT. */
  readonly expiresAt?: number;
}

export const callerKey = createContextKey<Caller | undefined>(undefined);

/** Who is calling. With no tokens set, everyone who gets this far is an admin. */
export function callerOf(call: HandlerContext): Caller {
  const caller = call.values.get(callerKey);
  if (!caller) throw new Error(`${call.method.name} is open to anyone, so it has no caller`);
  return caller;
}
