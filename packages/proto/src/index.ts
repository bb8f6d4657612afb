export * from './freshness.ts';
export * from './gen/freshet/v1/accounts_service_pb.ts';
export * from './gen/freshet/v1/collector_service_pb.ts';
export * from './gen/freshet/v1/error_pb.ts';
export * from './gen/freshet/v1/feed_item_pb.ts';
export * from './gen/freshet/v1/feed_link_pb.ts';
export * from './gen/freshet/v1/feeds_service_pb.ts';
export * from './gen/freshet/v1/webhooks_service_pb.ts';
