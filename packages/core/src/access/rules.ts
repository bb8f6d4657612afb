import type { DescMethod, DescService } from '@bufbuild/protobuf';
import { AccountsService, CollectorService, FeedsService, WebhooksService } from '@freshet/proto';
import type { Principal, Role } from './caller.ts';
import { denied } from './refusals.ts';

/** Typed so that a new RPC does not compile until it has a rule. */
function rulesFor<S extends DescService>(service: S, rules: Record<keyof S['method'], Role>) {
  return service.methods.map((method) => [method, rules[method.localName]] as const);
}

/** The least that a caller of each RPC must be. */
const RULES = new Map([
  ...rulesFor(FeedsService, {
    fetchFeeds: 'reader',
    watchFeeds: 'reader',
    fetchArticleContent: 'reader',
    batchPrefetchImages: 'reader',
    updateItems: 'member',
    markRead: 'member',
  }),
  ...rulesFor(CollectorService, {
    listFeedLinks: 'reader',
    listChannels: 'reader',
    addFeedLink: 'member',
    previewFeed: 'member',
    discoverFeeds: 'member',
    collectFeeds: 'member',
    updateFeedLink: 'member',
    removeFeedLink: 'member',
    restoreFeedLinks: 'member',
    importOpml: 'member',
    exportOpml: 'member',
    updateChannel: 'member',
    renameChannel: 'member',
    removeChannel: 'member',
  }),
  ...rulesFor(WebhooksService, {
    createWebhook: 'member',
    listWebhooks: 'member',
    updateWebhook: 'member',
    deleteWebhook: 'member',
  }),
  ...rulesFor(AccountsService, {
    getCaller: 'reader',
    createApiKey: 'member',
    listApiKeys: 'member',
    revokeApiKey: 'member',
    listAccounts: 'admin',
    deleteAccount: 'admin',
  }),
]);

/** Throws unless the caller may call the RPC. */
export function checkRule(method: DescMethod, { role, isBounded }: Principal): void {
  const rule = RULES.get(method);
  if (!rule) throw denied(`${method.name} has no access rule, so nobody may call it.`);
  if (rule === 'reader' || role === rule || role === 'admin') return;
  if (rule === 'member' && isBounded) throw denied(`${method.name} needs a key that is not read-only.`);
  throw denied(`${method.name} needs the admin token.`);
}
