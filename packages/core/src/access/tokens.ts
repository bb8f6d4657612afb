import { hash, randomBytes, timingSafeEqual } from 'node:crypto';
import { expiringCache } from '@freshet/base/cache';
import { type Clock, SECOND } from '@freshet/base/clock';
import { refusal } from '@freshet/base/errors';
import type { Settings } from '@freshet/base/settings';
import { accounts, apiKeys, builtOnce } from '@freshet/db';
import { eq, sql } from 'drizzle-orm';
import type { Context } from '../context.ts';
import { hashOfToken } from '../secrets/index.ts';
import { accountLimitsOf, type OwnLimits, ownLimitColumns } from './account-limits.ts';
import { type Principal, type Role, unauthenticated } from './caller.ts';

export const looksLikeApiKey = (token: string): boolean => token.startsWith('fk_');

export function generateApiKey(): { key: string; hash: string } {
  const key = `fk_${randomBytes(32).toString('hex')}`;
  return { key, hash: hashOfToken(key) };
}

/** What every key and JWT of an account has in common. */
export const boundedBy = (account: OwnLimits, settings: Settings) => ({
  accountId: account.id,
  isBounded: true,
  callsPerSecond: accountLimitsOf(account, settings).callsPerSecond,
});

const selectKey = builtOnce((db) =>
  db
    .select({ id: apiKeys.id, readOnly: apiKeys.readOnly, account: ownLimitColumns })
    .from(apiKeys)
    .innerJoin(accounts, eq(accounts.id, apiKeys.accountId))
    .where(eq(apiKeys.hash, sql.placeholder('hash')))
    .prepare('api_key'),
);

export async function callerOfApiKey({ db, settings }: Context, key: string): Promise<Principal> {
  if (!/^fk_[0-9a-f]{64}$/.test(key)) throw unauthenticated('The API key is malformed: one is fk_ and 64 hex digits.');
  const [row] = await selectKey(db).execute({ hash: hashOfToken(key) });
  if (!row) throw unauthenticated('The API key is not valid: it is unknown, or was revoked.');
  return { role: row.readOnly ? 'reader' : 'member', ...boundedBy(row.account, settings), apiKeyId: row.id };
}

/** Digests have one length, so comparing them gives away neither a token's text nor its length. */
const digest = (token: string) => hash('sha256', token, 'buffer');

/** Gives the role of the admin and read tokens, and of the two that they are replacing. */
export function serverTokenRoles(settings: Settings): (token: string) => Role | undefined {
  const tokens = [
    [settings.adminToken, 'admin'],
    [settings.previousAdminToken, 'admin'],
    [settings.readToken, 'reader'],
    [settings.previousReadToken, 'reader'],
  ] as const;
  const known = tokens.flatMap(([token, role]) => (token ? [{ digest: digest(token), role }] : []));
  return (token) => {
    const given = digest(token);
    return known.find((candidate) => timingSafeEqual(given, candidate.digest))?.role;
  };
}

/** How long a key that was revoked on another copy may still begin a call. */
const MAX_AGE = 2 * SECOND;
const MAX_REMEMBERED = 10_000;
/** Calls that wait to be identified count against no other limit, and anyone can send one. */
const MAX_WAITING = 2000;

type LookUp = (credential: string, requestId: string | undefined) => Promise<Principal>;

/** Remembers for a moment whom one kind of credential stands for, so that a burst of calls costs one look-up. */
export class RecentCallers {
  readonly #lookUps;
  #waiting = 0;

  constructor(
    clock: Clock,
    private readonly lookUp: LookUp,
  ) {
    this.#lookUps = expiringCache<string, Promise<Principal>>(clock, { max: MAX_REMEMBERED, ttl: MAX_AGE });
  }

  async find(credential: string, requestId?: string): Promise<Principal> {
    if (this.#waiting >= MAX_WAITING) {
      throw refusal('SERVER_BUSY', `${MAX_WAITING} tokens are being checked: try again shortly.`);
    }
    // A JWT can be as long as the headers allow; its digest is not.
    const digest = hash('sha256', credential, 'base64');
    let lookUp = this.#lookUps.get(digest);
    if (!lookUp) {
      lookUp = this.lookUp(credential, requestId);
      this.#lookUps.set(digest, lookUp);
      const forget = () => this.#lookUps.delete(digest);
      // Another copy may make the account at any moment.
      lookUp.then(({ unmadeAccountName }) => unmadeAccountName && forget(), forget);
    }
    this.#waiting++;
    return lookUp.finally(() => this.#waiting--);
  }

  clear(): void {
    this.#lookUps.clear();
  }
}
