import { once } from 'node:events';
import { Duplex } from 'node:stream';
import { MessageChannel, type MessagePort, Worker } from 'node:worker_threads';
import type { DatabaseLog } from '../client.ts';
import { reasonOf } from '../errors.ts';
import type { EngineData, EngineReport } from './engine-thread.ts';
import threadFile from './engine-thread.ts?thread';

/** A start takes a second of CPU, so one that failed is not repeated at once. */
const RETRY_MS = 3000;
const COMPLAINT_MS = 60_000;

/** The main thread's handle on PGlite. A thread that dies is replaced by the next connection. */
export class Engine {
  readonly #data: EngineData;
  readonly #log: DatabaseLog | undefined;
  #thread: Promise<Worker> | undefined;
  /** Why the last start failed, until one succeeds. */
  #failure: { error: Error; at: number } | undefined;
  #hasStarted = false;
  #isRunning = false;
  #complainedAt = -Infinity;

  constructor(clusterDir: string, { syncs = true, log }: { syncs?: boolean; log?: DatabaseLog } = {}) {
    this.#data = { clusterDir, syncs };
    this.#log = log;
  }

  get isRunning(): boolean {
    return this.#isRunning;
  }

  start(): Promise<Worker> {
    this.#thread ??= this.#spawn();
    return this.#thread;
  }

  /** A stream that speaks PostgreSQL's wire protocol. It takes the session over from any earlier one. */
  async connect(): Promise<Duplex> {
    if (this.#failure) {
      // The next attempt is likely to fail too, so nobody waits for it.
      if (performance.now() - this.#failure.at > RETRY_MS) this.start().catch(() => {});
      throw this.#failure.error;
    }
    const thread = await this.start();
    const { port1, port2 } = new MessageChannel();
    thread.postMessage(port2, [port2]);
    return streamOver(port1);
  }

  /** Shuts down with a checkpoint, so that the next start has nothing to recover. */
  async stop(): Promise<void> {
    const thread = await this.#thread?.catch(() => undefined);
    if (!thread) return;
    thread.postMessage('stop');
    await once(thread, 'exit');
  }

  #spawn(): Promise<Worker> {
    return new Promise((resolve, reject) => {
      const thread = new Worker(threadFile, { workerData: this.#data });
      let reason: string | undefined;
      thread.on('message', (report: EngineReport) => {
        if (report === 'ready') {
          if (this.#hasStarted) this.#log?.warn('the embedded database is running again');
          this.#isRunning = this.#hasStarted = true;
          this.#failure = undefined;
          resolve(thread);
        } else if ('fatal' in report) reason = report.fatal;
        else this.#complain(`the embedded database cannot write: ${report.diskFull}`);
      });
      thread.on('error', (error) => {
        reason ??= reasonOf(error);
      });
      thread.once('exit', () => {
        const wasRunning = this.#isRunning;
        this.#thread = undefined;
        this.#isRunning = false;
        if (wasRunning) return reason && this.#log?.error(`the embedded database has stopped: ${reason}`);
        const error = new Error(reason ?? 'the embedded engine stopped while starting');
        this.#failure = { error, at: performance.now() };
        if (this.#hasStarted) this.#complain(`the embedded database cannot start again: ${error.message}`);
        reject(error);
      });
    });
  }

  /** Logs a trouble that goes on, once a minute. */
  #complain(message: string): void {
    if (performance.now() - this.#complainedAt < COMPLAINT_MS) return;
    this.#complainedAt = performance.now();
    this.#log?.error(message);
  }
}

function streamOver(port: MessagePort): Duplex {
  const stream = new Duplex({
    read() {},
    write(chunk: Buffer, _encoding, done) {
      // Copied, since posting a view would clone the whole buffer behind it.
      const bytes = new Uint8Array(chunk);
      port.postMessage(bytes, [bytes.buffer]);
      done();
    },
    final(done) {
      port.close();
      done();
    },
    destroy(error, done) {
      port.close();
      done(error);
    },
  });
  port.on('message', (bytes: Uint8Array) => stream.push(bytes));
  port.on('close', () => stream.destroy());
  return stream;
}
