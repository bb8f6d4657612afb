import { once } from 'node:events';
import { parentPort, Worker } from 'node:worker_threads';

/** Owns processes, threads, databases and folders, and releases them newest first. */
export class Scope {
  readonly #releases: (() => Promise<unknown>)[] = [];
  #closing: Promise<void> | undefined;

  /** The release is registered before `acquire` ends, so that Ctrl-C in the middle of a start leaves nothing behind. */
  async own<T>(acquire: () => T | Promise<T>, release: (resource: T) => unknown): Promise<T> {
    if (this.#closing) throw new Error('The run is stopping.');
    const acquiring = Promise.resolve(acquire());
    this.#releases.push(() => acquiring.then(release, () => undefined));
    return acquiring;
  }

  child(): Promise<Scope> {
    return this.own(
      () => new Scope(),
      (scope) => scope.close(),
    );
  }

  /** Runs `work` in a scope that ends with it. */
  async within<T>(work: (scope: Scope) => Promise<T>): Promise<T> {
    const scope = await this.child();
    try {
      return await work(scope);
    } finally {
      await scope.close();
    }
  }

  close(): Promise<void> {
    this.#closing ??= this.#releaseAll();
    return this.#closing;
  }

  async #releaseAll(): Promise<void> {
    for (const release of this.#releases.splice(0).reverse()) {
      await release().catch((error) => console.error(`Could not clean up: ${error}`));
    }
  }
}

/** A thread's side of `startThread`. */
export function answerParent<Question>(first: unknown, answer: (question: Question) => unknown): void {
  parentPort?.on('message', async (question) => parentPort?.postMessage(await answer(question)));
  parentPort?.postMessage(first);
}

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
