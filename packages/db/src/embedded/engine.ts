import { once } from 'node:events';
import { Duplex } from 'node:stream';
import { MessageChannel, type MessagePort, Worker } from 'node:worker_threads';
import threadFile from './engine-thread.ts?thread';

/** The main thread's handle on PGlite. A thread that dies is replaced by the next connection. */
export class Engine {
  readonly #clusterDir: string;
  #thread: Promise<Worker> | undefined;

  constructor(clusterDir: string) {
    this.#clusterDir = clusterDir;
  }

  start(): Promise<Worker> {
    this.#thread ??= this.#spawn();
    return this.#thread;
  }

  /** A stream that speaks PostgreSQL's wire protocol. It takes the session over from any earlier one. */
  async connect(): Promise<Duplex> {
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
      const thread = new Worker(threadFile, { workerData: this.#clusterDir });
      thread.once('message', () => resolve(thread));
      thread.on('error', reject);
      thread.once('exit', () => {
        this.#thread = undefined;
        reject(new Error('the embedded engine stopped while starting'));
      });
    });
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
