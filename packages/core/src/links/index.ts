export * from './addresses.ts';
export { dropOwnCachedArticles, keepSavedArticles } from './articles.ts';
export * from './limits.ts';
export * from './locks.ts';
export * from './own-time.ts';
export * from './private-items.ts';
export * from './reconcile.ts';
export * from './selection.ts';
