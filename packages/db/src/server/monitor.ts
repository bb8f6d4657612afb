import type { DatabaseLog } from '../client.ts';
import type { Pool, Server } from './reach.ts';

const TICK_MS = 1000;
/** Counted in ticks, not in time, so that a stall of this process is not blamed on the server. */
const SILENT_TICKS = 3;

/**
 * Asks the server a question each second, on a connection of its own, to catch what the pool cannot see: a server
 * that is frozen rather than slow, and one that a failover has made read-only. Returns how to stop.
 */
export function monitorServer(server: Server, pool: Pool, log: DatabaseLog | undefined): () => Promise<void> {
  // This connection speaks for the pool's only if none of those is older, so when it is lost they are replaced,
  // each once its work is done.
  const retirePool = () => void pool.client.close();
  const probe = server.createPool({ max: 1, max_lifetime: 0, onclose: retirePool });
  const needsWrites = probe.client.options.target_session_attrs === 'read-write';
  let isAsking = false;
  let silentTicks = 0;
  let bytesHeard = 0;

  async function ask(): Promise<void> {
    const [answer] = await probe.client`show transaction_read_only`;
    if (pool.sockets.refusal) log?.warn('the database answers again');
    pool.sockets.refusal = undefined;
    if (needsWrites && answer?.transaction_read_only === 'on') {
      log?.warn('the database has become read-only; looking for one that takes writes');
      await probe.client.close();
    }
  }

  /** Fails every query that is waiting, and each new one at once, until `ask` is answered. */
  function giveUp(): void {
    if (!pool.sockets.refusal) log?.warn('the database has stopped answering');
    pool.sockets.refusal = 'the database has stopped answering';
    pool.sockets.destroyAll();
    probe.sockets.destroyAll();
  }

  function tick(): void {
    const bytesRead = pool.sockets.bytesRead + probe.sockets.bytesRead;
    silentTicks = isAsking && bytesRead === bytesHeard ? silentTicks + 1 : 0;
    bytesHeard = bytesRead;
    if (silentTicks === SILENT_TICKS) {
      silentTicks = 0;
      giveUp();
    }
    if (isAsking) return;
    isAsking = true;
    void ask()
      .catch(retirePool)
      .finally(() => {
        isAsking = false;
      });
  }

  tick();
  const timer = setInterval(tick, TICK_MS).unref();
  return () => {
    clearInterval(timer);
    return probe.client.end({ timeout: 0 });
  };
}
