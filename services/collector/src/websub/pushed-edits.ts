import type { ItemRow } from '@freshet/db';

// A push carries no time, and a hub may deliver late. So whether it may overwrite an item is judged by the entry.

type StoredVersion = Pick<ItemRow, 'updatedAt' | 'editedAt'> & {
  /** Whether the last poll saw this very version. */
  wasPolled: boolean;
};

export interface Verdict {
  overwrites: boolean;
  /** Only the publisher can say which version is the later. */
  needsPoll: boolean;
  /** The overwritten version may come back, and must then be read again. */
  unsettles: boolean;
}

export function judgePushedEdit(stored: StoredVersion, updatedAt: Date | null): Verdict {
  const newerBy = stored.updatedAt && updatedAt ? +updatedAt - +stored.updatedAt : 0;
  if (newerBy !== 0) return { overwrites: newerBy > 0, needsPoll: false, unsettles: false };
  const wasEdited = stored.editedAt !== null;
  const overwrites = !(wasEdited && stored.wasPolled);
  return { overwrites, needsPoll: wasEdited, unsettles: overwrites };
}
