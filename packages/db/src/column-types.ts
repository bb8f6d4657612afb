import { bigint, customType, timestamp } from 'drizzle-orm/pg-core';

/** An id, a count, or a 52-bit hash: all fit a JavaScript number. */
export const int8 = (name: string) => bigint(name, { mode: 'number' });

/** Milliseconds, so that a value survives a round trip through Date and can serve as a page key. */
export const instant = (name: string) => timestamp(name, { withTimezone: true, precision: 3 });

export const bytea = customType<{ data: Buffer }>({ dataType: () => 'bytea' });

export const tsvector = customType<{ data: string }>({ dataType: () => 'tsvector' });

/** A remembered failure to fetch something. */
export interface StoredFailure {
  kind: string;
  message: string;
  status?: number;
}
