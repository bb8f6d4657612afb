import { setImmediate } from 'node:timers/promises';
import type { Clock } from './clock.ts';
import { countToReach } from './collections.ts';

interface BatcherOptions<Input, Output> {
  /** Does a whole batch, or none of it. Its outputs, if it has any, are in the order of the inputs. */
  run(inputs: Input[]): Promise<Output[]> | Promise<void>;
  /** Whether an error is no input's fault. After any other, each is tried alone, so that a bad one fails alone. */
  isOutage(error: unknown): boolean;
  /** A batch is closed by the input that brings it to this weight. */
  maxWeight: number;
  /** 1 by default. */
  weightOf?(input: Input): number;
  /** Batches under way at once. 1 by default. */
  concurrency?: number;
  /** An input waits up to `ms` for others to share a batch with. `unfinished` counts those under way too. */
  linger?: { clock: Clock; ms: number; isEnough(waiting: Input[], unfinished: number): boolean };
}

interface Waiting<Input, Output> {
  input: Input;
  lingersUntil: number;
  resolve(output: Output | undefined): void;
  reject(error: unknown): void;
}

/** Gives a function that does one input, in a batch with those that come at about the same time. Callers bound the queue. */
export function batcher<Input, Output = never>(options: BatcherOptions<Input, Output>) {
  const { run, isOutage, maxWeight, weightOf = () => 1, concurrency = 1, linger } = options;
  const waiting: Waiting<Input, Output>[] = [];
  let unfinished = 0;
  let underWay = 0;
  let cancelLinger = () => {};
  const inputsOf = (some: typeof waiting) => some.map(({ input }) => input);

  async function settle(batch: typeof waiting): Promise<void> {
    try {
      const outputs = await run(inputsOf(batch));
      for (const [index, { resolve }] of batch.entries()) resolve(outputs ? outputs[index] : undefined);
    } catch (error) {
      if (batch.length > 1 && !isOutage(error)) for (const one of batch) await settle([one]);
      else for (const { reject } of batch) reject(error);
    }
  }

  function startBatches(): void {
    cancelLinger();
    while (waiting[0] && underWay < concurrency) {
      const timeLeft = linger ? waiting[0].lingersUntil - linger.clock.now() : 0;
      if (linger && timeLeft > 0 && !linger.isEnough(inputsOf(waiting), unfinished)) {
        cancelLinger = linger.clock.after(timeLeft, startBatches);
        return;
      }
      const count = countToReach(waiting, maxWeight, ({ input }) => weightOf(input));
      const batch = waiting.splice(0, count);
      underWay++;
      void settle(batch).then(async () => {
        // The callers go on first, since `isEnough` may count them.
        await setImmediate();
        unfinished -= batch.length;
        underWay--;
        startBatches();
      });
    }
  }

  return (input: Input) =>
    new Promise<Output | undefined>((resolve, reject) => {
      waiting.push({ input, lingersUntil: linger ? linger.clock.now() + linger.ms : 0, resolve, reject });
      unfinished++;
      // Inputs that are given in one go share a batch.
      queueMicrotask(startBatches);
    });
}
