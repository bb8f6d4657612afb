export { type Address, MAX_URL_LENGTH } from './address.ts';
export { deleteAccount } from './delete-account.ts';
export { HUB_CALLBACK_ROUTE, hubCallbackPath } from './hub-callback.ts';
export { cutoffOf, displayCutoff, type Limits, limitsOf } from './limits.ts';
export { lockAccount, lockFeedLinks } from './locks.ts';
export { type CollectionOverrides, mostGenerous } from './most-generous.ts';
export { loadWishes, reconcileLinks, soonestCheck } from './reconcile.ts';
export * from './selection.ts';
