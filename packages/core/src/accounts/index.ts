import type { ConnectRouter } from '@connectrpc/connect';
import { AccountsService } from '@freshet/proto';
import { rpcsOf } from '../access/index.ts';
import { deleteAccount, getCaller, updateAccount } from './account.ts';
import { createApiKey, listApiKeys, revokeApiKey } from './api-keys.ts';
import type { App } from './app.ts';
import { getUsage, listAccounts } from './usage.ts';

export { Grants } from './grants.ts';
export { getCaller };

/** It needs only the database, so the feeds port serves it while the collector is down. */
export function addAccountsService(router: ConnectRouter, app: App): void {
  const rpc = rpcsOf(app);
  router.service(AccountsService, {
    getCaller: rpc(getCaller),
    updateAccount: rpc(updateAccount),
    getUsage: rpc(getUsage),
    listAccounts: rpc(listAccounts),
    deleteAccount: rpc(deleteAccount),
    createApiKey: rpc(createApiKey),
    listApiKeys: rpc(listApiKeys),
    revokeApiKey: rpc(revokeApiKey),
  });
}
