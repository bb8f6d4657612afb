import { hash, randomBytes, timingSafeEqual } from 'node:crypto';
import type { Settings } from '@freshet/base/settings';
import { apiKeys, type Database } from '@freshet/db';
import { eq } from 'drizzle-orm';
import type { Principal, Role } from './caller.ts';
import { unauthenticated } from './caller.ts';

export const looksLikeApiKey = (token: string): boolean => token.startsWith('fk_');

/** A key is 256 random bits, which nobody can search for, so a fast hash without salt is enough. */
const hashOf = (key: string) => hash('sha256', key);

export function generateApiKey(): { key: string; hash: string } {
  const key = `fk_${randomBytes(32).toString('hex')}`;
  return { key, hash: hashOf(key) };
}

export async function callerOfApiKey(db: Database, key: string): Promise<Principal> {
  if (!/^fk_[0-9a-f]{64}$/.test(key)) throw unauthenticated('The API key is malformed: one is fk_ and 64 hex digits.');
  const [row] = await db
    .select()
    .from(apiKeys)
    .where(eq(apiKeys.hash, hashOf(key)));
  if (!row) throw unauthenticated('The API key is not valid: it is unknown, or was revoked.');
  return { role: row.readOnly ? 'reader' : 'member', accountId: row.accountId, isBounded: true, apiKeyId: row.id };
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
