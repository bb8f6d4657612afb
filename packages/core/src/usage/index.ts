export { isOnlyForFullAccounts, loadRoom, markFullAccounts, type Room, recheckIfFull } from './full-accounts.ts';
export { bytesOfItem } from './link-sizes.ts';
export { loadUsage, loadUsages, NO_USAGE, type Usage } from './usage.ts';
