import { hash, randomBytes } from 'node:crypto';
import { apiKeys, type Database } from '@freshet/db';
import { eq } from 'drizzle-orm';
import type { Principal } from './caller.ts';
import { unauthenticated } from './refusals.ts';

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
