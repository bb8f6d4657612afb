import pLimit from 'p-limit';

/** Bounds the work under way. Those who wait take turns by key, so one with much work delays another by one turn. */
export function takingTurns<Key>(concurrency: number) {
  const inSlot = pLimit(concurrency);
  /** The first key is next, and then goes to the back. */
  const waiting = new Map<Key, (() => Promise<void>)[]>();

  async function runNext(): Promise<void> {
    const [next] = waiting;
    if (!next) return;
    const [key, queue] = next;
    const work = queue.shift();
    waiting.delete(key);
    if (queue.length > 0) waiting.set(key, queue);
    await work?.();
  }

  return {
    run: <T>(key: Key, work: () => Promise<T>) =>
      new Promise<T>((resolve, reject) => {
        const queue = waiting.get(key) ?? [];
        queue.push(() => Promise.resolve().then(work).then(resolve, reject));
        waiting.set(key, queue);
        void inSlot(runNext);
      }),
    waitingOf: (key: Key): number => waiting.get(key)?.length ?? 0,
  };
}
