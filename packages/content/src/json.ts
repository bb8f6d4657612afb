// Reads JSON that a stranger wrote, in which any member may be of any type.

export type JsonObject = Record<string, unknown>;

export const isObject = (value: unknown): value is JsonObject => typeof value === 'object' && value !== null;
export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : [value]);
export const textOf = (value: unknown) =>
  typeof value === 'string' || typeof value === 'number' ? `${value}`.trim() : '';

/** The objects among some values, each of which may be one or a list. */
export const objectsIn = (...values: unknown[]): JsonObject[] => values.flatMap(listOf).filter(isObject);
