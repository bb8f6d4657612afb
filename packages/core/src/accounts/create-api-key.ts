import { MAX_NAME_LENGTH } from '@freshet/base/contract';
import { refusal } from '@freshet/base/errors';
import { apiKeys } from '@freshet/db';
import type { CreateApiKeyRequest } from '@freshet/proto';
import { eq } from 'drizzle-orm';
import { type Caller, generateApiKey, logChange, requireRole } from '../access/index.ts';
import { lockAccount } from '../links/index.ts';
import { checkText } from '../requests.ts';
import type { App } from './app.ts';
import { toApiKey } from './list-api-keys.ts';

const MAX_KEYS = 100;

export async function createApiKey(
  { db, clock, settings, log }: App,
  caller: Caller,
  { label, readOnly }: CreateApiKeyRequest,
) {
  requireRole(caller, 'member');
  const { accountId } = caller;
  if (caller.apiKeyId !== undefined) {
    throw refusal('ROLE', 'a key cannot make keys: use the admin token or a JWT');
  }
  if (!settings.adminToken) {
    throw refusal('NOT_CONFIGURED', 'API keys work only once FRESHET_ADMIN_TOKEN is set');
  }
  checkText('label', label, MAX_NAME_LENGTH);

  const { key, hash } = generateApiKey();
  const [row] = await db.transaction(async (tx) => {
    // Calls take turns, or several at once could pass the limit.
    await lockAccount(tx, accountId);
    if ((await tx.$count(apiKeys, eq(apiKeys.accountId, accountId))) >= MAX_KEYS) {
      throw refusal('ACCOUNT_LIMIT', `an account has at most ${MAX_KEYS} keys: revoke one first`);
    }
    return tx
      .insert(apiKeys)
      .values({ accountId, hash, label, readOnly, createdAt: new Date(clock.now()) })
      .returning();
  });
  logChange({ log }, caller, { apiKeyId: row?.id, readOnly }, 'an API key was made');
  return { key, apiKey: row && toApiKey(row) };
}
