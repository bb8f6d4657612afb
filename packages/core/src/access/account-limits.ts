import type { Settings } from '@freshet/base/settings';
import { accounts, columnsNamed, DEFAULT_ACCOUNT_ID } from '@freshet/db';

/** Infinity is no limit. */
export type AccountLimits = Record<'maxLinks' | 'maxBytes' | 'callsPerSecond', number>;

/** As they are stored: null follows the server, and 0 is no limit. */
export type OwnLimits = { id: number } & Record<keyof AccountLimits, number | null>;

export const ownLimitColumns = columnsNamed(accounts, 'id', 'maxLinks', 'maxBytes', 'callsPerSecond');

export function accountLimitsOf(own: OwnLimits, settings: Settings): AccountLimits {
  // The operator's own archive must not stop growing because of a limit that is meant for guests.
  const usualMaxBytes = own.id === DEFAULT_ACCOUNT_ID ? Infinity : settings.accountMaxBytes;
  return {
    maxLinks: (own.maxLinks ?? settings.accountMaxLinks) || Infinity,
    maxBytes: (own.maxBytes ?? usualMaxBytes) || Infinity,
    callsPerSecond: (own.callsPerSecond ?? settings.accountCallsPerSecond) || Infinity,
  };
}
