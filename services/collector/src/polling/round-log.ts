import { MINUTE } from '@freshet/base/clock';
import { type CollectResult, CollectStatus } from '@freshet/proto';
import type { JobContext } from '../queue/job.ts';

/** A round lasts until the queue is empty, or a minute at most. */
export function roundLog({ clock, log }: JobContext) {
  let round: { startedAt: number; successful: number; failed: number; itemsNew: number } | undefined;
  function end(): void {
    if (!round) return;
    const { successful, failed, itemsNew } = round;
    const level = failed > successful ? 'warn' : 'info';
    log[level]({ successful, failed, total: successful + failed, itemsNew }, 'collection round ended');
    round = undefined;
  }
  function count(result: CollectResult): void {
    round ??= { startedAt: clock.now(), successful: 0, failed: 0, itemsNew: 0 };
    round[result.status === CollectStatus.FAILED ? 'failed' : 'successful']++;
    round.itemsNew += result.itemsNew;
    if (clock.now() - round.startedAt >= MINUTE) end();
  }
  return { count, end };
}
