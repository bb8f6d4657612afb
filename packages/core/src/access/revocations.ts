import type { ConnectError } from '@connectrpc/connect';
import { SECOND } from '@freshet/base/clock';
import { accounts, apiKeys, DEFAULT_ACCOUNT_ID, isOneOf } from '@freshet/db';
import type { Context } from '../context.ts';
import { accountDeleted, jwtExpired, type Principal, UNMADE_ACCOUNT_ID, unauthenticated } from './caller.ts';

const CHECK_INTERVAL = 2 * SECOND;

interface OpenCall {
  caller: Principal;
  end(reason: ConnectError): void;
}

export const hasExpired = ({ expiresAt = Infinity }: Principal, now: number): boolean => expiresAt <= now;

const isPermanent = ({ accountId, isBounded }: Principal) =>
  (accountId === DEFAULT_ACCOUNT_ID || accountId === UNMADE_ACCOUNT_ID) && !isBounded;

/** Ends open calls whose key was revoked, whose account was deleted or whose JWT has expired, on whichever copy. */
export class Revocations {
  readonly #calls = new Set<OpenCall>();
  #cancelCheck: (() => void) | undefined;
  #isQuerying = false;

  constructor(private readonly context: Context) {}

  /** Calls `end` when the caller loses access, unless the returned function is called first. */
  watch(caller: Principal, end: OpenCall['end']): () => void {
    if (isPermanent(caller)) return () => {};
    const call = { caller, end };
    if (this.#calls.add(call).size === 1) this.#scheduleCheck();
    return () => {
      if (this.#calls.delete(call) && this.#calls.size === 0) this.#cancelCheck?.();
    };
  }

  /** Why the caller no longer has access, if that is so and the database can tell. */
  async reasonFor(caller: Principal): Promise<ConnectError | undefined> {
    return isPermanent(caller) ? undefined : (await this.#reasonsFor([caller]))(caller);
  }

  #scheduleCheck(): void {
    this.#cancelCheck = this.context.clock.after(CHECK_INTERVAL, () => {
      this.#scheduleCheck();
      void this.#check();
    });
  }

  async #check(): Promise<void> {
    const calls = [...this.#calls];
    for (const { caller, end } of calls) if (hasExpired(caller, this.context.clock.now())) end(jwtExpired());
    if (this.#isQuerying) return;
    this.#isQuerying = true;
    const reasonFor = await this.#reasonsFor(calls.map((call) => call.caller));
    this.#isQuerying = false;
    for (const { caller, end } of calls) {
      const reason = reasonFor(caller);
      if (reason) end(reason);
    }
  }

  /** Two queries, however many callers there are. */
  async #reasonsFor(callers: Principal[]): Promise<(caller: Principal) => ConnectError | undefined> {
    try {
      const accountIds = await this.#existing(accounts, callers, 'accountId');
      const apiKeyIds = await this.#existing(apiKeys, callers, 'apiKeyId');
      return ({ accountId, apiKeyId }) => {
        if (!accountIds.has(accountId)) return accountDeleted();
        return apiKeyId && !apiKeyIds.has(apiKeyId) ? unauthenticated('The API key was revoked.') : undefined;
      };
    } catch (err) {
      // Calls may stay open meanwhile, since without the database they have nothing to give.
      this.context.log.debug({ err }, 'could not check for revoked keys');
      return () => undefined;
    }
  }

  async #existing(table: typeof accounts | typeof apiKeys, callers: Principal[], field: 'accountId' | 'apiKeyId') {
    const ids = [...new Set(callers.flatMap((caller) => caller[field] ?? []))];
    const rows =
      ids.length > 0 ? await this.context.db.select({ id: table.id }).from(table).where(isOneOf(table.id, ids)) : [];
    return new Set(rows.map((row) => row.id));
  }
}
