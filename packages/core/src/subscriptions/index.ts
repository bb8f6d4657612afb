export * from './account-edit.ts';
export * from './alerted-entries.ts';
export * from './overrides.ts';
export * from './own-link.ts';
export * from './subscriptions.ts';
