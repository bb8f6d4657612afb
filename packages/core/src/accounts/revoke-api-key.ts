import { unknownId } from '@freshet/base/errors';
import { apiKeys } from '@freshet/db';
import type { RevokeApiKeyRequest } from '@freshet/proto';
import { and, eq } from 'drizzle-orm';
import { type Caller, logChange, requireRole } from '../access/index.ts';
import { parseId } from '../requests.ts';
import type { App } from './app.ts';

export async function revokeApiKey({ db, access, log }: App, caller: Caller, { apiKeyId }: RevokeApiKeyRequest) {
  requireRole(caller, 'member');
  const { accountId } = caller;
  const revoked = await db
    .delete(apiKeys)
    .where(and(eq(apiKeys.accountId, accountId), eq(apiKeys.id, parseId(apiKeyId))))
    .returning({ id: apiKeys.id });
  if (revoked.length === 0) throw unknownId('api_key_id', 'API key', apiKeyId);
  access.forgetCallers();
  logChange({ log }, caller, { apiKeyId: revoked[0]?.id }, 'an API key was revoked');
  return {};
}
