import { timestampFromDate } from '@bufbuild/protobuf/wkt';
import { Code, ConnectError } from '@connectrpc/connect';
import { accounts, apiKeys } from '@freshet/db';
import type { CreateApiKeyRequest, ListApiKeysRequest, RevokeApiKeyRequest } from '@freshet/proto';
import { and, eq, gt } from 'drizzle-orm';
import { type Caller, generateApiKey } from '../access/index.ts';
import { checkText, idOf, pageById, quote } from '../requests.ts';
import type { Context } from './context.ts';

const MAX_KEYS = 100;
const MAX_LABEL_LENGTH = 200;

function toApiKey({ id, label, readOnly, createdAt }: typeof apiKeys.$inferSelect) {
  return { id: String(id), label, readOnly, createdAt: timestampFromDate(createdAt) };
}

export async function createApiKey(
  { db, clock, settings }: Context,
  { label, readOnly }: CreateApiKeyRequest,
  { accountId, apiKeyId }: Caller,
) {
  if (apiKeyId !== undefined) {
    throw new ConnectError('a key cannot make keys: use the admin token or a JWT', Code.PermissionDenied);
  }
  if (!settings.adminToken) {
    throw new ConnectError('API keys work only once FRESHET_ADMIN_TOKEN is set', Code.FailedPrecondition);
  }
  checkText('label', label, MAX_LABEL_LENGTH);

  const { key, hash } = generateApiKey();
  const [row] = await db.transaction(async (tx) => {
    // Calls take turns, or several at once could pass the limit.
    await tx.select({ id: accounts.id }).from(accounts).where(eq(accounts.id, accountId)).for('no key update');
    if ((await tx.$count(apiKeys, eq(apiKeys.accountId, accountId))) >= MAX_KEYS) {
      throw new ConnectError(`an account has at most ${MAX_KEYS} keys: revoke one first`, Code.ResourceExhausted);
    }
    return tx
      .insert(apiKeys)
      .values({ accountId, hash, label, readOnly, createdAt: new Date(clock.now()) })
      .returning();
  });
  return { key, apiKey: row && toApiKey(row) };
}

export async function listApiKeys({ db }: Context, request: ListApiKeysRequest, { accountId }: Caller) {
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

export async function revokeApiKey({ db, access }: Context, { apiKeyId }: RevokeApiKeyRequest, { accountId }: Caller) {
  const revoked = await db
    .delete(apiKeys)
    .where(and(eq(apiKeys.accountId, accountId), eq(apiKeys.id, idOf(apiKeyId))))
    .returning({ id: apiKeys.id });
  if (revoked.length === 0) throw new ConnectError(`no API key has the id ${quote(apiKeyId)}`, Code.NotFound);
  access.forgetCallers();
  return {};
}
