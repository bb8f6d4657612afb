import type { IncomingHttpHeaders, OutgoingHttpHeaders } from 'node:http';
import { resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { fromJson, type MessageInitShape } from '@bufbuild/protobuf';
import { createLogger } from '@freshet/base/log';
import { readSettings } from '@freshet/base/settings';
import { type StackOptions, startStack } from '@freshet/cli';
import { type AddFeedLinkRequestSchema, type WatchFeedsResponse, WatchFeedsResponseSchema } from '@freshet/proto';
import { onTestFinished } from 'vitest';
import { clientsOf, QUIET } from './clients.ts';
import { TestClock } from './clock.ts';
import { borrowDatabase, migrationsDir, runningEngine } from './database.ts';
import { closePublishers, listenAsPublisher } from './publisher.ts';

const root = resolve(import.meta.dirname, '../../..');

/** A publisher that closes when the test ends. */
export async function startPublisher(host?: string) {
  const publisher = await listenAsPublisher(host);
  onTestFinished(publisher.close);
  return publisher;
}

/**
 * Freshet in this process, until the test ends. `env` goes over QUIET; an empty value brings back a default.
 * It gets an empty database, unless `env` names one, as the `env` of an earlier start does.
 */
export async function startFreshet(
  given: Record<string, string> = {},
  { clock = new TestClock(), services = ['collector', 'feeds'] as StackOptions['services'] } = {},
) {
  const database = given.DATABASE_URL || given.FRESHET_DATA_DIR ? {} : await borrowDatabase();
  const env: Record<string, string> = { ...QUIET, ...database, ...given };
  const settings = readSettings(env);
  const logs: Record<string, unknown>[] = [];
  const log = createLogger(settings, { write: (line) => void logs.push(JSON.parse(line)) });
  const dirs = { migrationsDir, readerDir: resolve(root, 'dist/reader') };
  const shortcuts = { engine: runningEngine(settings.dataDir), scryptCost: 2 };
  const stack = await startStack({ settings, services, log, clock, ...shortcuts, ...dirs });
  onTestFinished(async () => {
    const stopped = stack.stop();
    closePublishers();
    await stopped;
    // An error in the log is a fault of our own, which no publisher or caller should be able to cause.
    const errors = logs.filter((line) => line.level === 'error');
    if (errors.length > 0) throw new Error(`Freshet logged errors: ${JSON.stringify(errors, null, 2)}`);
  });

  const url = stack.feedsUrl ?? stack.collectorUrl ?? '';
  const clients = clientsOf(url, settings.adminToken);
  const { collector } = clients;
  return {
    ...stack,
    ...clients,
    url,
    env,
    clock,
    settings,
    logs,
    /** Subscribes, and gives the response with the link's id beside it. */
    async add(feedUrl: string, request: MessageInitShape<typeof AddFeedLinkRequestSchema> = {}) {
      const response = await collector.addFeedLink({ ...request, url: feedUrl });
      return { ...response, id: response.feedLink?.id ?? '' };
    },
    /** Polls one link now, and gives the result. */
    collect: async (id: string) => (await collector.collectFeeds({ feedLinkIds: [id] })).results[0],
    link: async (id: string) => (await collector.listFeedLinks({ feedLinkIds: [id] })).feedLinks[0],
  };
}

interface Delivery {
  id: string;
  headers: IncomingHttpHeaders;
  body: string;
  data: WatchFeedsResponse;
}

type Answer = { status: number; headers?: OutgoingHttpHeaders } | undefined;

/** A webhook's receiver, until the test ends. It records every request, and answers 204 unless `answer` says otherwise. */
export async function startReceiver(host?: string) {
  const site = await startPublisher(host);
  const receiver = {
    deliveries: [] as Delivery[],
    answer: (_delivery: Delivery): Answer | Promise<Answer> => undefined,
    /** The titles of the new items, in the order that they came. */
    titles: (): string[] => receiver.deliveries.flatMap(({ data }) => data.items.map((item) => item.title)),
    url: site.serve('/secret-path', async (request, response) => {
      const { headers } = request;
      const body = await text(request).catch(() => '');
      if (!body) return;
      const data = fromJson(WatchFeedsResponseSchema, JSON.parse(body).data);
      const delivery = { id: String(headers['webhook-id']), headers, body, data };
      receiver.deliveries.push(delivery);
      const answer = await receiver.answer(delivery);
      response.writeHead(answer?.status ?? 204, answer?.headers).end();
    }),
  };
  return receiver;
}
