import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { workerData } from 'node:worker_threads';
import { listenOnLoopback } from '@freshet/testkit/publisher';
import sharp from 'sharp';
import { addOldEntries, type EntryRange, type Feed, formatOf, generateEntry, generateFeed } from '../content/feed.ts';
import { generatePage } from '../content/prose.ts';
import { Random, times } from '../content/random.ts';
import type { Answers, Instruction, PublishedFeed, PublisherOptions } from './publisher.ts';
import { answerParent } from './scope.ts';

const {
  count,
  entries,
  hosts = 16,
  firstNumber = 0,
  lengthWithOld,
  isBare,
  pageDelay = 0,
  subnet = 0,
} = workerData as PublisherOptions & { count: number; entries: EntryRange };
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
const OWN_URL = '{url}';
const page = generatePage(0, OWN_URL);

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
  else if (url.includes('/posts/')) {
    const sendPage = () =>
      send(Buffer.from(page.replaceAll(OWN_URL, `http://${headers.host}${url}`)), 'text/html; charset=utf-8');
    if (pageDelay !== Infinity) setTimeout(sendPage, pageDelay);
  } else response.writeHead(404).end();
}

const listen = (index: number) =>
  listenOnLoopback(createServer({ keepAliveTimeout: 0 }, answer), `127.0.${subnet}.${index + 1}`);

/** Bodies are rendered here, ahead of any timed request. */
function publish(feed: Feed, published: number): void {
  const { mediaType, render } = formatOf(feed);
  documents.set(`/sites/${feed.number}/feed`, { body: Buffer.from(render(feed)), mediaType, etag: `"${published}"` });
}

const origins = await Promise.all(times(hosts, listen));
const sites = times(count, (number) => {
  const feed = generateFeed(firstNumber + number, origins[number % hosts] ?? '', entries, now);
  const published = feed.entries.length;
  if (lengthWithOld) addOldEntries(feed, lengthWithOld, now);
  if (isBare) feed.entries = feed.entries.map((entry) => ({ ...entry, html: entry.summary, imageUrl: undefined }));
  publish(feed, published);
  return { feed, published };
});

function addEntry(site: (typeof sites)[number]): string {
  const entry = generateEntry(site.feed, site.published++, now);
  site.feed.entries = [entry, ...site.feed.entries.slice(0, -1)];
  publish(site.feed, site.published);
  return entry.url;
}

const feeds = sites.map(
  ({ feed, published }): PublishedFeed => ({ url: `${feed.url}/feed`, site: feed.url, entryCount: published }),
);
answerParent(feeds, (instruction: Instruction) => {
  if (instruction !== 'takeAnswers') return sites.slice(instruction.from, instruction.to).map(addEntry);
  const taken = answers;
  answers = { full: 0, notModified: 0 };
  return taken;
});
