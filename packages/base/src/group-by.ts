/** The values that have each key, in their order. */
export function groupByEach<Value, Key>(values: readonly Value[], keysOf: (value: Value) => Key[]): Map<Key, Value[]> {
  const groups = new Map<Key, Value[]>();
  for (const value of values) {
    for (const key of keysOf(value)) if (!groups.get(key)?.push(value)) groups.set(key, [value]);
  }
  return groups;
}

/** Gives a function that finds the values with a key, in their order. */
export function groupBy<Value, Key>(values: readonly Value[], keyOf: (value: Value) => Key): (key: Key) => Value[] {
  const groups = groupByEach(values, (value) => [keyOf(value)]);
  return (key) => groups.get(key) ?? [];
}
