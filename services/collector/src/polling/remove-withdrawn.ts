import { withdrawItems } from '@freshet/core/items';
import type { Transaction } from '@freshet/db';
import type { LinkDocument } from './stored-identities.ts';

/** Removes the items whose entries the documents say were deleted. The links must be locked. */
export function removeWithdrawn(tx: Transaction, documents: LinkDocument[]) {
  const links = documents.map(({ linkId, document }) => ({ linkId, guidKeys: document.deletedGuidKeys }));
  return withdrawItems(
    tx,
    links.filter(({ guidKeys }) => guidKeys.length > 0),
  );
}
