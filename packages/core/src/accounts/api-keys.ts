import { timestampFromDate } from '@bufbuild/protobuf/wkt';
import { MAX_NAME_LENGTH } from '@freshet/base/contract';
import { refusal } from '@freshet/base/errors';
import { apiKeys } from '@freshet/db';
import type { CreateApiKeyRequest, ListApiKeysRequest, RevokeApiKeyRequest } from '@freshet/proto';
import { type Caller, generateApiKey, logChange, requireRole } from '../access/index.ts';
import { checkText, pageById } from '../requests.ts';
import type { App } from './app.ts';
import { Grants } from './grants.ts';

const keys = new Grants(apiKeys, { noun: 'API key', field: 'api_key_id', verb: 'revoke', max: 100 });

export async function createApiKey(
  { db, clock, settings, log }: App,
  caller: Caller,
  { label, readOnly }: CreateApiKeyRequest,
) {
  requireRole(caller, 'member');
  if (caller.apiKeyId !== undefined) {
    throw refusal('ROLE', 'a key cannot make keys: use the admin token or a JWT');
  }
  if (!settings.adminToken) {
    throw refusal('NOT_CONFIGURED', 'API keys work only once FRESHET_ADMIN_TOKEN is set');
  }
  checkText('label', label, MAX_NAME_LENGTH);

  const { key, hash } = generateApiKey();
  const values = { accountId: caller.accountId, hash, label, readOnly, createdAt: new Date(clock.now()) };
  const [row] = await keys.add(db, caller, (tx) => tx.insert(apiKeys).values(values).returning());
  logChange({ log }, caller, { apiKeyId: row?.id, readOnly }, 'an API key was made');
  return { key, apiKey: row && toApiKey(row) };
}

function toApiKey({ id, label, readOnly, createdAt }: typeof apiKeys.$inferSelect) {
  return { id: String(id), label, readOnly, createdAt: timestampFromDate(createdAt) };
}

export async function listApiKeys({ db }: App, caller: Caller, request: ListApiKeysRequest) {
  requireRole(caller, 'member');
  const { page, nextPageToken } = await pageById('keys', request, (afterId, limit) =>
    db.select().from(apiKeys).where(keys.after(caller, afterId)).orderBy(apiKeys.id).limit(limit),
  );
  return { apiKeys: page.map(toApiKey), nextPageToken };
}

export async function revokeApiKey({ db, access, log }: App, caller: Caller, { apiKeyId }: RevokeApiKeyRequest) {
  requireRole(caller, 'member');
  await keys.delete(db, caller, apiKeyId);
  access.forgetCallers();
  logChange({ log }, caller, { apiKeyId: Number(apiKeyId) }, 'an API key was revoked');
  return {};
}
