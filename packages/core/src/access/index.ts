export * from './access.ts';
export * from './account-limits.ts';
export * from './account-names.ts';
export * from './caller.ts';

export { generateApiKey } from './tokens.ts';
