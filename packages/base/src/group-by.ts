/** Gives a function that finds the values with a key, in their order. */
export function groupBy<Value, Key>(values: readonly Value[], keyOf: (value: Value) => Key): (key: Key) => Value[] {
  const groups = new Map<Key, Value[]>();
  for (const value of values) {
    const key = keyOf(value);
    groups.get(key)?.push(value) ?? groups.set(key, [value]);
  }
  return (key) => groups.get(key) ?? [];
}
