import type { ConnectRouter } from '@connectrpc/connect';
import { AccountsService } from '@freshet/proto';
import { rpcsOf } from '../access/index.ts';
import { getCaller, listAccounts, removeAccount } from './accounts.ts';
import { createApiKey, listApiKeys, revokeApiKey } from './api-keys.ts';
import type { App } from './app.ts';

/** It needs only the database, so the feeds port serves it while the collector is down. */
export function addAccountsService(router: ConnectRouter, app: App): void {
  const rpc = rpcsOf(app);
  router.service(AccountsService, {
    getCaller: rpc(getCaller),
    listAccounts: rpc(listAccounts),
    deleteAccount: rpc(removeAccount),
    createApiKey: rpc(createApiKey),
    listApiKeys: rpc(listApiKeys),
    revokeApiKey: rpc(revokeApiKey),
  });
}
