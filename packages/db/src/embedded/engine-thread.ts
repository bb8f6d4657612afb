import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { protocol } from '@electric-sql/pglite';
import { startPglite } from './pglite.ts';

export interface EngineData {
  clusterDir: string;
  /** Whether a commit waits for the disk. */
  syncs: boolean;
}

/** `fatal` is why the thread is about to end; `diskFull` is the error of one statement. */
export type EngineReport = 'ready' | { fatal: string } | { diskFull: string };

const { clusterDir, syncs }: EngineData = workerData;
const report = (message: EngineReport) => parentPort?.postMessage(message);

function onLog(severity: string, text: string): void {
  if (severity === 'ERROR') {
    if (/^could not .*: (No space left on device|Quota exceeded)$/.test(text)) report({ diskFull: text });
    return;
  }
  // PGlite swallows PostgreSQL's abort and carries on in a loop that never ends, so the thread ends here.
  report({ fatal: text });
  process.exit(1);
}

const engine = await startPglite(clusterDir, { syncs, onLog }).catch((cause: unknown) => {
  throw new Error('the database in it is damaged, or is not one that this release can read', { cause });
});

/**
 * Runs whole protocol messages and returns the answers. The engine is done by the time its call returns, so calls
 * cannot interleave; should it fail, the unhandled rejection ends this thread and the next connection starts another.
 */
function run(messages: Uint8Array): Uint8Array<ArrayBuffer> {
  const chunks: Uint8Array[] = [];
  void engine.execProtocolRawStream(messages, { syncToFs: false, onRawData: (bytes) => chunks.push(bytes.slice()) });
  return new Uint8Array(Buffer.concat(chunks));
}

/** Undoes whatever the last connection left half done. */
function resetSession(): void {
  const { sync, query } = protocol.serialize;
  // In this order: a Sync alone would commit a statement that was sent without one.
  for (const message of [query('rollback'), sync(), query('rollback'), query('discard all')]) run(message);
}

let connection: MessagePort | undefined;

parentPort?.on('message', async (message: MessagePort | 'stop') => {
  connection?.removeAllListeners('message').close();
  resetSession();
  if (message === 'stop') {
    await engine.close();
    process.exit();
  }
  connection = message;
  // postgres.js writes only whole messages, which is what the engine needs.
  message.on('message', (messages: Uint8Array) => {
    const answers = run(messages);
    if (answers.length > 0) message.postMessage(answers, [answers.buffer]);
  });
});
report('ready');
