import { SECOND, within } from '@freshet/base/clock';
import { webhooks } from '@freshet/db';
import { count, sql } from 'drizzle-orm';
import { Counter, Gauge, Histogram } from 'prom-client';
import type { CollectorOptions } from '../options.ts';

export type CountAttempt = (outcome: 'delivered' | 'failed', ms: number) => void;

const STATES = ['idle', 'delivering', 'failing', 'paused'] as const;

const state = sql<(typeof STATES)[number]>`case
  when ${webhooks.paused} then 'paused' when ${webhooks.failureCount} > 0 then 'failing'
  when ${webhooks.dueAt} is null then 'idle' else 'delivering' end`;

/** Registers the metrics of webhooks, and gives the function that counts an attempt. */
export function measureWebhooks({ db, clock, metrics }: CollectorOptions): CountAttempt {
  const registers = [metrics];
  const attempts = new Counter({
    name: 'freshet_webhook_attempts_total',
    help: 'Requests to receivers, by outcome.',
    labelNames: ['outcome'],
    registers,
  });
  const durations = new Histogram({
    name: 'freshet_webhook_attempt_seconds',
    help: 'Time that a receiver took to answer.',
    buckets: [0.01, 0.05, 0.25, 1, 5, 20],
    registers,
  });
  new Gauge({
    name: 'freshet_webhooks',
    help: 'Webhooks in the database, by state.',
    labelNames: ['state'],
    registers,
    async collect() {
      // The other metrics matter most when the database is down, so a scrape goes on without this one.
      const counting = db.select({ state, count: count() }).from(webhooks).groupBy(state);
      const rows = await within(clock, SECOND, counting).catch(() => undefined);
      this.reset();
      if (rows) for (const it of STATES) this.set({ state: it }, rows.find((row) => row.state === it)?.count ?? 0);
    },
  });
  return (outcome, ms) => {
    attempts.inc({ outcome });
    durations.observe(ms / SECOND);
  };
}
