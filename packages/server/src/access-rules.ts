import type { DescMethod, DescService } from '@bufbuild/protobuf';
import { CollectorService, FeedsService } from '@freshet/proto';
import { Health } from './gen/grpc/health/v1/health_pb.ts';
import { ServerReflection } from './gen/grpc/reflection/v1/reflection_pb.ts';
import { ServerReflection as AlphaReflection } from './gen/grpc/reflection/v1alpha/reflection_pb.ts';

export type Role = 'admin' | 'reader';

/** The least that a caller must be. */
export type Rule = Role | 'anyone';

/** Typed so that a new RPC does not compile until it has a rule. */
function rulesFor<S extends DescService>(service: S, rules: Record<keyof S['method'], Rule>) {
  return service.methods.map((method) => [method, rules[method.localName]] as const);
}

const RULES = new Map([
  ...rulesFor(FeedsService, {
    fetchFeeds: 'reader',
    watchFeeds: 'reader',
    fetchArticleContent: 'reader',
    batchPrefetchImages: 'reader',
    updateItems: 'admin',
    markRead: 'admin',
  }),
  ...rulesFor(CollectorService, {
    listFeedLinks: 'reader',
    listChannels: 'reader',
    addFeedLink: 'admin',
    discoverFeeds: 'admin',
    collectFeeds: 'admin',
    updateFeedLink: 'admin',
    removeFeedLink: 'admin',
    restoreFeedLinks: 'admin',
    importOpml: 'admin',
    exportOpml: 'admin',
    previewFeed: 'admin',
    updateChannel: 'admin',
    renameChannel: 'admin',
    removeChannel: 'admin',
  }),
  ...rulesFor(ServerReflection, { serverReflectionInfo: 'reader' }),
  ...rulesFor(AlphaReflection, { serverReflectionInfo: 'reader' }),
  ...rulesFor(Health, { check: 'anyone', list: 'anyone', watch: 'anyone' }),
]);

export function ruleFor(method: DescMethod): Rule | undefined {
  return RULES.get(method);
}
