export { type Access, createAccess } from './access.ts';
export { accountLimitsOf, type OwnLimits, ownLimitColumns } from './account-limits.ts';
export { ACCOUNT_HEADER, ACCOUNT_NAME_RULE, findAccountId, isAccountName } from './account-names.ts';
export {
  accountDeleted,
  type Caller,
  callerKey,
  callerOf,
  claimantOf,
  logChange,
  type Principal,
  REQUEST_ID_HEADER,
  type Role,
  requireRole,
  rpcsOf,
  type SignedIn,
} from './caller.ts';
export { createQueryTurns, type QueryTurns } from './query-turns.ts';
export { generateApiKey } from './tokens.ts';
