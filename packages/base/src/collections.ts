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

export const sumOf = <Value>(values: readonly Value[], amountOf: (value: Value) => number): number =>
  values.reduce((sum, value) => sum + amountOf(value), 0);

/** The values in order, in batches of at most `maxWeight`. One that weighs more has a batch to itself. */
export function* batchesOf<Value>(
  values: Iterable<Value>,
  maxWeight: number,
  weightOf: (value: Value) => number = () => 1,
): Generator<Value[]> {
  let batch: Value[] = [];
  let total = 0;
  for (const value of values) {
    const weight = weightOf(value);
    if (batch.length > 0 && total + weight > maxWeight) {
      yield batch;
      [batch, total] = [[], 0];
    }
    batch.push(value);
    total += weight;
  }
  if (batch.length > 0) yield batch;
}

/** How many of the leading values it takes to reach a weight, or all if they do not. */
export function countToReach<Value>(values: Value[], weight: number, weightOf: (value: Value) => number): number {
  let total = 0;
  for (const [index, value] of values.entries()) {
    total += weightOf(value);
    if (total >= weight) return index + 1;
  }
  return values.length;
}

/** Changes a key's count. Only counts above zero are kept, so the map holds no more keys than are in use. */
export function addToCount<Key>(counts: Map<Key, number>, key: Key, change: number): void {
  const count = (counts.get(key) ?? 0) + change;
  if (count > 0) counts.set(key, count);
  else counts.delete(key);
}
