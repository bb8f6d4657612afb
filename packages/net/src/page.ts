import type { IncomingHttpHeaders } from 'node:http';
import type { Budget } from '@freshet/base/budget';
import type { Clock } from '@freshet/base/clock';
import type { Database } from '@freshet/db';
import { FetchError } from './fetch-error.ts';
import type { Fetched, Fetcher, FetchOptions } from './fetcher.ts';
import type { Route } from './lane.ts';
import { createRobotsCheck } from './robots.ts';

type PageFetcher = (url: URL, options: Omit<FetchOptions, 'headers'> & Route) => Promise<Fetched>;

/** What it takes to fetch a page or an image and cache the result. */
export interface Outbound {
  db: Database;
  clock: Clock;
  /** The service's one budget for heavy work. */
  budget: Budget;
  fetcher: Fetcher;
  fetchPage: PageFetcher;
}

const HEADERS = { accept: 'text/html, application/xhtml+xml, */*;q=0.1' };

const PAGE_TYPES = ['text/html', 'application/xhtml+xml'];

/** Labels that careless servers also give to pages, so that the bytes must decide. */
const VAGUE_TYPES = ['', 'text/plain', 'application/octet-stream', 'text/xml', 'application/xml'];

const UTF16_BOM = /^(\xff\xfe|\xfe\xff)/;

const mediaTypeOf = (headers: IncomingHttpHeaders) =>
  headers['content-type']?.split(';')[0]?.trim().toLowerCase() ?? '';

const notAPage = (what: string) => new FetchError('WRONG_CONTENT', `it is ${what}, not an HTML page`);

function checkHeaders(headers: IncomingHttpHeaders): void {
  const type = mediaTypeOf(headers);
  if (!PAGE_TYPES.includes(type) && !VAGUE_TYPES.includes(type)) throw notAPage(type.slice(0, 100));
}

function checkBody({ body, headers }: Fetched): void {
  const start = body.toString('latin1', 0, 2048);
  if (start.startsWith('%PDF-')) throw notAPage('a PDF');
  if (/<(!doctype html|html|head|body|meta)\b/i.test(start)) return;
  const type = mediaTypeOf(headers);
  if (!PAGE_TYPES.includes(type)) throw notAPage(type || 'of no stated type');
  if (start.includes('\0') && !UTF16_BOM.test(start)) throw notAPage('binary data');
}

/** Fetches HTML pages, obeying robots.txt on every hop. */
export function createPageFetcher(fetcher: Fetcher, clock: Clock, userAgent: string): PageFetcher {
  const checkRobots = createRobotsCheck(fetcher, clock, userAgent);
  return async (url, options) => {
    // Pages that have had their turn wait for robots.txt, so it must not queue behind those that have not.
    const route = { lane: options.lane, urgent: true };
    const checkUrl = (hop: URL) => checkRobots(hop, route, options.timeout);
    const page = await fetcher.get(url, { ...options, headers: HEADERS, checkUrl, checkHeaders });
    if (page.status !== 304) checkBody(page);
    return page;
  };
}
