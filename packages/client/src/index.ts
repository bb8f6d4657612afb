export { timestampDate } from '@bufbuild/protobuf/wkt';
export { Code, ConnectError } from '@connectrpc/connect';
export type { Clock } from '@freshet/clock';
export * from '@freshet/proto';
export { createFreshet, type Freshet, type FreshetOptions } from './freshet.ts';
export { createItemStore } from './store/item-store.ts';
export type { ItemSnapshot, ItemStore, ItemStoreOptions } from './store/types.ts';
export { timeOf } from './time-of.ts';
export type { WatchOptions } from './watch.ts';
