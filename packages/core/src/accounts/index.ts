import type { ConnectRouter } from '@connectrpc/connect';
import { AccountsService } from '@freshet/proto';
import { rpcsOf } from '../access/index.ts';
import type { App } from './app.ts';
import { createApiKey } from './create-api-key.ts';
import { deleteAccount } from './delete-account.ts';
import { getCaller } from './get-caller.ts';
import { getUsage } from './get-usage.ts';
import { listAccounts } from './list-accounts.ts';
import { listApiKeys } from './list-api-keys.ts';
import { revokeApiKey } from './revoke-api-key.ts';
import { updateAccount } from './update-account.ts';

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
