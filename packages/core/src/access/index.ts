export { type Access, createAccess } from './access.ts';
export { ACCOUNT_HEADER, ACCOUNT_NAME_RULE, isAccountName } from './account-names.ts';
export { generateApiKey } from './api-keys.ts';
export {
  type Caller,
  callerKey,
  callerOf,
  cutOffKey,
  type Principal,
  type Role,
  requireRole,
  rpcsOf,
} from './caller.ts';
export { forwardingHeaders, refreshHeaders } from './collector-headers.ts';
export { accountDeleted } from './refusals.ts';
