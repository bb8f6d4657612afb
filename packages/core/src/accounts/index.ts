import type { ConnectRouter } from '@connectrpc/connect';
import { AccountsService } from '@freshet/proto';
import { callerOf } from '../access/index.ts';
import { getCaller, listAccounts, removeAccount } from './accounts.ts';
import { createApiKey, listApiKeys, revokeApiKey } from './api-keys.ts';
import type { Context } from './context.ts';

/** It needs only the database, so the feeds port serves it while the collector is down. */
export function addAccountsService(router: ConnectRouter, context: Context): void {
  router.service(AccountsService, {
    getCaller: (_, call) => getCaller(context, callerOf(call)),
    listAccounts: (request) => listAccounts(context, request),
    deleteAccount: (request) => removeAccount(context, request),
    createApiKey: (request, call) => createApiKey(context, request, callerOf(call)),
    listApiKeys: (request, call) => listApiKeys(context, request, callerOf(call)),
    revokeApiKey: (request, call) => revokeApiKey(context, request, callerOf(call)),
  });
}
