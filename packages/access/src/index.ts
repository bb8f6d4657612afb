export { type Caller, callerKey, callerOf, type Role } from './caller.ts';
export { refreshHeaders } from './refresh-headers.ts';
