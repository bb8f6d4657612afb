import { type FeedLink, type Freshet, timestampDate } from '@freshet/client';
import { DAY, siteOf } from '../words.ts';

const LISTED_FEEDS = 1000;

export type Health = 'disabled' | 'failing' | 'paused' | 'waiting' | 'healthy';

/** A feed link as the page shows it, in plain JSON so that it can be saved for offline use. */
export interface Feed {
  id: string;
  title: string;
  /** Empty for the read token. */
  url: string;
  channels: string[];
  health: Health;
  lastError: string;
  lastCheckedAt: number | undefined;
  /** How long its items stay on display; 0 is for ever. */
  displayMs: number;
}

export interface Directory {
  feeds: Feed[];
  channels: string[];
  /** False when the server has more feeds than the page lists. */
  isComplete: boolean;
}

export const needsAttention = ({ health }: Feed) => health === 'disabled' || health === 'failing';

export async function fetchDirectory(freshet: Freshet): Promise<Directory> {
  const [links, { channels }] = await Promise.all([take(freshet.feedLinks()), freshet.collector.listChannels({})]);
  const isComplete = links.length < LISTED_FEEDS;
  // A broken feed must not hide beyond the limit.
  if (!isComplete) links.push(...(await take(freshet.feedLinks({ failing: true }))));
  const feeds = [...new Map(links.map((link) => [link.id, feedOf(link)])).values()];
  feeds.sort((a, b) => a.title.localeCompare(b.title));
  return { feeds, channels: channels.map(({ name }) => name), isComplete };
}

async function take(links: AsyncIterable<FeedLink>): Promise<FeedLink[]> {
  const taken: FeedLink[] = [];
  for await (const link of links) if (taken.push(link) === LISTED_FEEDS) break;
  return taken;
}

function feedOf(link: FeedLink): Feed {
  const { id, url, channels, availability, overrides } = link;
  const usualDisplayMs = overrides?.archive ? 0 : DAY;
  return {
    id,
    url,
    channels,
    title: link.title || siteOf(url) || 'Untitled feed',
    health: healthOf(link),
    lastError: availability?.lastError ?? '',
    lastCheckedAt: availability?.lastCheckedAt && timestampDate(availability.lastCheckedAt).getTime(),
    displayMs: overrides?.displayMaxAge ? Number(overrides.displayMaxAge.seconds) * 1000 : usualDisplayMs,
  };
}

function healthOf({ url, availability, overrides }: FeedLink): Health {
  if (availability && !availability.isActive) return 'disabled';
  if (overrides?.paused) return 'paused';
  if (!availability?.lastCheckedAt) return 'waiting';
  const { lastError, lastCheckedAt, lastSuccessAt } = availability;
  if (lastError) return 'failing';
  if (lastSuccessAt && timestampDate(lastSuccessAt) >= timestampDate(lastCheckedAt)) return 'healthy';
  // Restoring clears the error. The read token is told neither errors nor URLs, so it cannot tell the two apart.
  return url ? 'waiting' : 'failing';
}
