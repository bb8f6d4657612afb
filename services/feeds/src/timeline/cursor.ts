import { tokenFormat } from '@freshet/requests';

/** A place in the change log. */
export interface Cursor {
  /** Everything up to here has been sent. */
  position: number;
  /** The head when the watch began. Updates up to here are skipped: their items are sent as they are now. */
  origin: number;
  /** The head when the cursor was made. Only a pruning after this can have left a gap. */
  asOf: number;
}

export const cursorToken = tokenFormat('watch', 'cursor', ['position', 'origin', 'asOf']);

export const cursorAt = (head: number): Cursor => ({ position: head, origin: head, asOf: head });
