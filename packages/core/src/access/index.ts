export { type Access, createAccess } from './access.ts';
export { ACCOUNT_HEADER, ACCOUNT_NAME_RULE, isAccountName } from './account-names.ts';
export {
  type Caller,
  callerKey,
  callerOf,
  type Principal,
  REQUEST_ID_HEADER,
  type Role,
  requireRole,
  rpcsOf,
  type SignedIn,
} from './caller.ts';
export { accountDeleted } from './refusals.ts';
export { generateApiKey } from './tokens.ts';
