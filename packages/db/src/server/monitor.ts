import { sumOf } from '@freshet/base/collections';
import type { ServingOptions } from '../client.ts';
import { skipLostHistory } from '../history.ts';
import type { Server } from './reach.ts';
import type { Pool } from './url.ts';

const TICK_MS = 1000;
/** Counted in ticks, not in time, so that a stall of this process is not blamed on the server. */
const SILENT_TICKS = 3;
const QUIET_TICKS = 10;
const SILENT = 'the database has stopped answering';

/**
 * Checks the server on a connection of its own, to catch what the pool cannot see: a server that is frozen rather
 * than slow, one that a failover has made read-only, and one that has lost some of its history.
 */
export function monitorServer(server: Server, pool: Pool, { givesOutIds, log }: ServingOptions) {
  // This connection speaks for the pool's only if none of those is older, so when it is lost they are replaced,
  // each once its work is done.
  const retirePool = () => void pool.client.close();
  const probe = server.createPool({ max: 1, max_lifetime: 0, onclose: retirePool });
  const needsWrites = probe.client.options.target_session_attrs === 'read-write';
  let asking: Promise<void> | undefined;
  let isSilent = false;
  let silentTicks = 0;
  let bytesHeard = 0;
  let ticksUntilDue = 0;

  async function ask(): Promise<void> {
    const [answer] = await probe.client`show transaction_read_only`;
    if (isSilent) log?.warn('the database answers again');
    isSilent = false;
    ticksUntilDue = QUIET_TICKS;
    if (answer?.transaction_read_only === 'off') return givesOutIds ? skipLostHistory(probe.client) : undefined;
    if (!needsWrites) return;
    log?.warn('the database has become read-only; looking for one that takes writes');
    await probe.client.close();
    throw new Error('the database is read-only');
  }

  function askOnce(): Promise<void> {
    if (!asking) {
      asking = ask();
      void asking.catch(retirePool).finally(() => {
        asking = undefined;
      });
    }
    return asking;
  }

  function tick(): void {
    const sockets = [...pool.sockets, ...probe.sockets];
    const bytesRead = sumOf(sockets, (socket) => socket.bytesRead);
    silentTicks = asking && bytesRead === bytesHeard ? silentTicks + 1 : 0;
    bytesHeard = bytesRead;
    if (silentTicks === SILENT_TICKS) {
      if (!isSilent) log?.warn(SILENT);
      // Every query that is waiting fails, and each new one at once, until the server answers.
      isSilent = true;
      silentTicks = 0;
      for (const socket of sockets) socket.destroy();
    }
    const { connections, idle, waiting } = pool.client.stats;
    // A pooler keeps our connections open while its server is replaced, so only asking often can tell.
    if (--ticksUntilDue <= 0 || isSilent || idle < connections || waiting > 0 || server.isBehindPooler) void askOnce();
  }

  const check = () => (isSilent ? Promise.reject(new Error(SILENT)) : askOnce());
  // A new connection may lead to a server that was restored, which must give out no id before it has been checked.
  pool.beforeConnecting = check;
  const timer = setInterval(tick, TICK_MS).unref();
  return {
    isReachable: () =>
      check().then(
        () => true,
        () => false,
      ),
    stop() {
      clearInterval(timer);
      return probe.client.end({ timeout: 0 });
    },
  };
}
