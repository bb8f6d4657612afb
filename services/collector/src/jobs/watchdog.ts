import { type Clock, formatDuration, MINUTE, SECOND, sharedRun, within } from '@freshet/base/clock';
import { feedLinkAvailability as availability, feedLinks } from '@freshet/db';
import { and, eq, type SQL, sql } from 'drizzle-orm';
import type { CollectorOptions } from '../options.ts';
import { isDeferred, isScheduled } from '../polling/claim.ts';
import { every, type Job } from '../queue/job.ts';

const MAX_LAG = 15 * MINUTE;
/** How long a scrape waits for new figures before it gives the last ones. */
const SCRAPE_WAIT = SECOND;

type Census = Awaited<ReturnType<typeof takeCensus>>;

async function takeCensus(context: CollectorOptions) {
  const now = context.clock.now();
  const count = (condition: SQL) => sql`count(*) filter (where ${condition})`.mapWith(Number);
  const isPolled = sql`${feedLinks.paused} is not true`;
  // A link that only full accounts follow says nothing of the network.
  const wasAsked = sql`${availability.reason} is distinct from 'ACCOUNT_LIMIT'`;
  const isOverdue = and(isScheduled(context), sql`not ${isDeferred(now)}`);
  const [row] = await context.db
    .select({
      active: count(sql`${isPolled} and ${availability.isActive}`),
      disabled: count(sql`${isPolled} and not ${availability.isActive}`),
      paused: count(sql`${feedLinks.paused}`),
      failing: count(sql`${isPolled} and ${availability.lastError} <> '' and ${wasAsked}`),
      dueSince: sql`min(${availability.nextCheckAt}) filter (where ${isOverdue})`.mapWith(availability.nextCheckAt),
    })
    .from(availability)
    .innerJoin(feedLinks, eq(feedLinks.id, availability.feedLinkId));
  const { active = 0, disabled = 0, paused = 0, failing = 0, dueSince } = row ?? {};
  return { active, disabled, paused, failing, lag: dueSince ? now - +dueSince : 0 };
}

function alarmOf({ active, disabled, failing, lag }: Census): string | undefined {
  const polled = active + disabled;
  if (failing > 0 && failing === polled) return `collection has stopped: all ${polled} feed links are failing`;
  if (failing > polled / 2) return `most feed links are failing: ${failing} of ${polled}`;
  if (lag <= MAX_LAG) return undefined;
  return `collection has stopped or fallen behind: a link has been due for ${formatDuration(lag - (lag % MINUTE))}`;
}

/**
 * The `collect` of the gauges that `measure` sets from the database. A scrape reads them all at once, so they share one
 * run. With the database down or frozen, the other metrics are still worth having, so it goes on with the last values.
 */
export function atScrape(clock: Clock, measure: () => Promise<unknown>): () => Promise<void> {
  const measuring = sharedRun(measure);
  return async () => void (await within(clock, SCRAPE_WAIT, measuring()).catch(() => {}));
}

/** Says loudly, each minute, when collection is not happening; and publishes the figures behind that as metrics. */
export function startWatchdog(context: CollectorOptions): Job {
  const { clock, log, metrics } = context;
  const collect = atScrape(clock, measure);
  const failing = metrics.gauge(
    'freshet_feed_links_failing',
    'Links whose last poll failed, not for a full account.',
    collect,
  );
  const lag = metrics.gauge('freshet_schedule_lag_seconds', 'How long the most overdue link has been due.', collect);
  const links = metrics.gauge('freshet_feed_links', 'Links that are active, disabled or paused.', collect, 'state');

  async function measure(): Promise<Census> {
    const census = await takeCensus(context);
    for (const state of ['active', 'disabled', 'paused'] as const) links.set({ state }, census[state]);
    failing.set(census.failing);
    lag.set(census.lag / SECOND);
    return census;
  }

  return every(context, 'watchdog', MINUTE, async () => {
    try {
      const census = await measure();
      const alarm = alarmOf(census);
      if (alarm) log.warn(census, alarm);
    } catch (err) {
      log.error({ err }, 'collection has stopped: the database cannot be read');
    }
  });
}
