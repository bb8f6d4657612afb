import { removeItems } from '@freshet/core/items';
import { isOneOf, items, type Transaction } from '@freshet/db';
import { and, eq, not, or } from 'drizzle-orm';
import type { LinkDocument } from './stored-identities.ts';

/** Removes the items whose entries the documents say were deleted. The links must be locked. */
export async function removeWithdrawn(tx: Transaction, documents: LinkDocument[]) {
  const named = documents
    .filter(({ document }) => document.deletedGuidKeys.length > 0)
    .map(({ linkId, document }) => and(eq(items.feedLinkId, linkId), isOneOf(items.guidKey, document.deletedGuidKeys)));
  if (named.length === 0) return [];
  const withdrawn = await tx
    .select({ id: items.id })
    .from(items)
    .where(and(or(...named), not(items.isRemoved)));
  return removeItems(
    tx,
    withdrawn.map(({ id }) => id),
  );
}
