import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { parentPort, workerData } from 'node:worker_threads';
import sharp from 'sharp';
import { type EntryRange, type Feed, generateEntry, generateFeed } from '../content/feed.ts';
import { formatOf } from '../content/formats.ts';
import { Random, times } from '../content/random.ts';
import type { Answers, Instruction, PublishedFeed } from './publisher.ts';

const HOSTS = 16;

const { count, entries } = workerData as { count: number; entries: EntryRange };
const now = Date.now();
const documents = new Map<string, { body: Buffer; mediaType: string; etag: string }>();
let answers: Answers = { full: 0, notModified: 0 };

/** Enlarged noise, which makes a thumbnail about as large as a photograph's. */
const random = new Random('photo');
const noise = () =>
  sharp(Buffer.from(times(90 * 60 * 3, () => random.between(64, 192))), {
    raw: { width: 90, height: 60, channels: 3 },
  });
const photo = await noise().resize(1200).jpeg().toBuffer();
const icon = await noise().resize(16, 16).png().toBuffer();

function answer({ url = '', headers }: IncomingMessage, response: ServerResponse): void {
  const send = (body: Buffer, mediaType: string) =>
    response.writeHead(200, { 'content-type': mediaType, 'content-length': body.length }).end(body);
  const document = documents.get(url);
  if (document) {
    response.setHeader('etag', document.etag);
    const isCurrent = headers['if-none-match'] === document.etag;
    answers[isCurrent ? 'notModified' : 'full']++;
    if (isCurrent) response.writeHead(304).end();
    else send(document.body, document.mediaType);
  } else if (url.endsWith('.png')) send(icon, 'image/png');
  else if (url.endsWith('.jpg')) send(photo, 'image/jpeg');
  else response.writeHead(404).end();
}

async function listen(index: number): Promise<string> {
  const host = `127.0.0.${index + 1}`;
  const server = createServer({ keepAliveTimeout: 0 }, answer).listen(0, host);
  await once(server, 'listening');
  return `http://${host}:${(server.address() as AddressInfo).port}`;
}

/** Bodies are rendered here, ahead of any timed request. */
function publish(feed: Feed, published: number): void {
  const { mediaType, render } = formatOf(feed);
  documents.set(`/sites/${feed.number}/feed`, { body: Buffer.from(render(feed)), mediaType, etag: `"${published}"` });
}

const origins = await Promise.all(times(HOSTS, listen));
const sites = times(count, (number) => {
  const feed = generateFeed(number, origins[number % HOSTS] ?? '', entries, now);
  publish(feed, feed.entries.length);
  return { feed, published: feed.entries.length };
});

function addEntry(site: (typeof sites)[number]): string {
  const entry = generateEntry(site.feed, site.published++, now);
  site.feed.entries = [entry, ...site.feed.entries.slice(0, -1)];
  publish(site.feed, site.published);
  return entry.url;
}

parentPort?.on('message', (instruction: Instruction) => {
  if (instruction === 'takeAnswers') {
    parentPort?.postMessage(answers);
    answers = { full: 0, notModified: 0 };
  } else {
    parentPort?.postMessage(sites.slice(instruction.from, instruction.to).map(addEntry));
  }
});
parentPort?.postMessage(
  sites.map(
    ({ feed }): PublishedFeed => ({ url: `${feed.site}/feed`, site: feed.site, entryCount: feed.entries.length }),
  ),
);
