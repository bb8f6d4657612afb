export { type Address, MAX_URL_LENGTH } from './address.ts';
export { keepSavedArticles } from './articles.ts';
export { deleteAccount } from './delete-account.ts';
export { HUB_CALLBACK_ROUTE, hubCallbackPath } from './hub-callback.ts';
export * from './limits.ts';
export * from './locks.ts';
export * from './reconcile.ts';
export * from './selection.ts';
