import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { MINUTE, sleep, systemClock } from '@freshet/base/clock';
import type { Logger } from '@freshet/base/log';
import type { Settings } from '@freshet/base/settings';
import { createFreshet } from '@freshet/client';
import { startPublisher } from './publisher.ts';

const NEW_ITEM_INTERVAL = MINUTE;
/** Every sample site is on one host, whose pictures would take half a minute at the usual background rate. */
const LEAST_BACKGROUND_RATE = 10;

/** Settings that cannot reach the user's own data, in a directory that goes when the process does. */
export function demoSettings(settings: Settings): Settings {
  const dataDir = mkdtempSync(join(tmpdir(), 'freshet-demo-'));
  process.on('exit', () => rmSync(dataDir, { recursive: true, force: true, maxRetries: 5 }));
  // Closing the terminal would otherwise end the process without an `exit` event.
  process.on('SIGHUP', () => process.exit());
  return {
    ...settings,
    databaseUrl: undefined,
    dataDir,
    collectorUrl: undefined,
    allowNetworks: [...settings.allowNetworks, '127.0.0.1/32'],
    hostRateBackground: Math.max(settings.hostRateBackground, LEAST_BACKGROUND_RATE),
  };
}

/** Starts the sample publisher and subscribes to it as any client would. Returns how to stop it. */
export async function startDemo(baseUrl: string, token: string | undefined, log: Logger): Promise<() => void> {
  const { collector } = createFreshet({ baseUrl, token });
  const publisher = await startPublisher(systemClock);
  const stopped = new AbortController();
  const stop = () => {
    stopped.abort();
    publisher.close();
  };

  async function keepPublishing(feedLinkId: string): Promise<void> {
    const { signal } = stopped;
    while (true) {
      await sleep(systemClock, NEW_ITEM_INTERVAL, signal);
      if (signal.aborted) return;
      publisher.publishNext();
      // Asked for, since nobody watches a demo for the half hour between polls.
      await collector
        .collectFeeds({ feedLinkIds: [feedLinkId] }, { signal })
        .catch((err: unknown) => log.debug({ err }, 'the sample feed was not collected'));
    }
  }

  try {
    for (const { url, channels, isLive } of publisher.feeds) {
      const { feedLink } = await collector.addFeedLink({ url, channels });
      if (isLive && feedLink) void keepPublishing(feedLink.id);
    }
  } catch (error) {
    stop();
    throw error;
  }
  return stop;
}
