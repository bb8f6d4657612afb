import type { HubLeaseRow } from '@freshet/db';

/** A lease whose callback was called, with its secret in the clear. */
export type KnownLease = Omit<HubLeaseRow, 'secret'> & { secret: string };

export interface Answer {
  /** The label that it is counted under. */
  outcome: 'verified' | 'denied' | 'accepted' | 'ping' | 'replayed' | 'forged' | 'busy' | 'unsolicited';
  status: number;
  text?: string;
  /** In seconds. */
  retryAfter?: number;
}

export const NOT_ASKED_FOR: Answer = {
  outcome: 'unsolicited',
  status: 404,
  text: 'No such subscription was asked for.\n',
};
