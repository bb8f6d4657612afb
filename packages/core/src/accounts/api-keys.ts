import { timestampFromDate } from '@bufbuild/protobuf/wkt';
import { refusal, unknownId } from '@freshet/base/errors';
import { accounts, apiKeys } from '@freshet/db';
import type { CreateApiKeyRequest, ListApiKeysRequest, RevokeApiKeyRequest } from '@freshet/proto';
import { and, eq, gt } from 'drizzle-orm';
import { type Caller, generateApiKey } from '../access/index.ts';
import { checkText, idOf, pageById } from '../requests.ts';
import type { App } from './app.ts';

const MAX_KEYS = 100;
const MAX_LABEL_LENGTH = 200;

function toApiKey({ id, label, readOnly, createdAt }: typeof apiKeys.$inferSelect) {
  return { id: String(id), label, readOnly, createdAt: timestampFromDate(createdAt) };
}

export async function createApiKey(
  { db, clock, settings }: App,
  { accountId, apiKeyId }: Caller,
  { label, readOnly }: CreateApiKeyRequest,
) {
  if (apiKeyId !== undefined) {
    throw refusal('ROLE', 'a key cannot make keys: use the admin token or a JWT');
  }
  if (!settings.adminToken) {
    throw refusal('NOT_CONFIGURED', 'API keys work only once FRESHET_ADMIN_TOKEN is set');
  }
  checkText('label', label, MAX_LABEL_LENGTH);

  const { key, hash } = generateApiKey();
  const [row] = await db.transaction(async (tx) => {
    // Calls take turns, or several at once could pass the limit.
    await tx.select({ id: accounts.id }).from(accounts).where(eq(accounts.id, accountId)).for('no key update');
    if ((await tx.$count(apiKeys, eq(apiKeys.accountId, accountId))) >= MAX_KEYS) {
      throw refusal('ACCOUNT_LIMIT', `an account has at most ${MAX_KEYS} keys: revoke one first`);
    }
    return tx
      .insert(apiKeys)
      .values({ accountId, hash, label, readOnly, createdAt: new Date(clock.now()) })
      .returning();
  });
  return { key, apiKey: row && toApiKey(row) };
}

export async function listApiKeys({ db }: App, { accountId }: Caller, request: ListApiKeysRequest) {
  const { page, nextPageToken } = await pageById('keys', request, (afterId, limit) =>
    db
      .select()
      .from(apiKeys)
      .where(and(eq(apiKeys.accountId, accountId), gt(apiKeys.id, afterId)))
      .orderBy(apiKeys.id)
      .limit(limit),
  );
  return { apiKeys: page.map(toApiKey), nextPageToken };
}

export async function revokeApiKey({ db, access }: App, { accountId }: Caller, { apiKeyId }: RevokeApiKeyRequest) {
  const revoked = await db
    .delete(apiKeys)
    .where(and(eq(apiKeys.accountId, accountId), eq(apiKeys.id, idOf(apiKeyId))))
    .returning({ id: apiKeys.id });
  if (revoked.length === 0) throw unknownId('api_key_id', 'API key', apiKeyId);
  access.forgetCallers();
  return {};
}
