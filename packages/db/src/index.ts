export * from './cache-eviction.ts';
export type { StoredFailure } from './column-types.ts';
export * from './connection.ts';
export * from './recordset.ts';
export * from './schema/accounts.ts';
export * from './schema/caches.ts';
export * from './schema/coordination.ts';
export * from './schema/feed-links.ts';
export * from './schema/items.ts';
