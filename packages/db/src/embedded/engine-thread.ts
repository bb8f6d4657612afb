import { existsSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { PGlite, protocol } from '@electric-sql/pglite';

const clusterDir: string = workerData;

/** PostgreSQL says why it cannot start in its log; what PGlite throws says only that it aborted. */
async function startEngine(dir: string): Promise<PGlite> {
  let reason: string | undefined;
  const onStderr = (line: string) => {
    reason = /(?:FATAL|PANIC):\s+(.+)/.exec(line)?.[1] ?? reason;
    return false;
  };
  return PGlite.create(dir, { onStderr }).catch((cause: unknown) => {
    throw new Error(reason ?? 'the database in it is damaged, or is not one that this release can read', { cause });
  });
}

/** Built beside its place and then renamed, so that a first start killed half way leaves no half a database. */
async function createCluster(): Promise<void> {
  const draft = `${clusterDir}.new`;
  await rm(draft, { recursive: true, force: true });
  await (await PGlite.create(draft)).close();
  await rename(draft, clusterDir);
}

if (!existsSync(clusterDir)) await createCluster();
const engine = await startEngine(clusterDir);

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
parentPort?.postMessage('ready');
