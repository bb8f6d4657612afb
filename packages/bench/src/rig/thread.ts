import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { Scope } from './scope.ts';

/** Starts a worker thread and waits for its first message. `ask` sends one more, and waits for the answer. */
export async function startThread<First>(scope: Scope, file: string, workerData: unknown) {
  const worker = await scope.own(
    () => new Worker(file, { workerData }),
    (thread) => thread.terminate(),
  );
  const nextMessage = async <T>(): Promise<T> => (await once(worker, 'message'))[0];
  function ask<Answer>(question: unknown): Promise<Answer> {
    worker.postMessage(question);
    return nextMessage();
  }
  return { first: await nextMessage<First>(), ask };
}
