import { type Column, is } from 'drizzle-orm';
import { bigint, customType, PgCustomColumn, timestamp } from 'drizzle-orm/pg-core';

/** An id, a count, or a 52-bit hash: all fit a JavaScript number. */
export const int8 = (name: string) => bigint(name, { mode: 'number' });

/** Milliseconds, so that a value survives a round trip through Date and can serve as a page key. */
export const instant = (name: string) => timestamp(name, { withTimezone: true, precision: 3 });

export const bytea = customType<{ data: Buffer }>({ dataType: () => 'bytea' });

export const tsvector = customType<{ data: string }>({ dataType: () => 'tsvector' });

/** A secret as it is stored. Only a Keyring makes or reads one, so the compiler finds a place that forgets to. */
export interface Sealed {
  readonly brand: unique symbol;
}

/** A column for a secret. It is encrypted once there are keys, and follows their rotation. */
export const sealed = customType<{ data: Sealed }>({ dataType: () => 'text' });

export const isSealed = (column: Column): boolean => is(column, PgCustomColumn) && column.getSQLType() === 'text';

/** A remembered failure to fetch something. */
export interface StoredFailure {
  /** The name of an ErrorReason. */
  reason: string;
  message: string;
  status?: number;
}
