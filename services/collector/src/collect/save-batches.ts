import { isDatabaseUnavailable } from '@freshet/db';
import { FetchError } from '@freshet/fetch';
import type { CollectResult } from '@freshet/proto';
import type { PollContext } from '../context.ts';
import { type Poll, savePolls } from './save.ts';

interface Waiting {
  poll: Poll;
  resolve(result: CollectResult | undefined): void;
  reject(error: unknown): void;
}

/** One batch is prepared while the database works on the other. */
const MAX_TRANSACTIONS = 2;
/** A poll weighs 1, and 1 more for each item that it writes. */
const MAX_BATCH_WEIGHT = 400;

const weightOf = ({ outcome }: Poll) =>
  1 + (outcome instanceof FetchError ? 0 : (outcome.document?.unsettled.length ?? 0));

/**
 * Gives a function that saves a poll. Polls that end while the database is busy share the next transaction, so
 * batches grow with the load and nothing waits for a timer. It gives undefined when the poll was fenced off.
 */
export function batchSaves(context: PollContext): (poll: Poll) => Promise<CollectResult | undefined> {
  const waiting: Waiting[] = [];
  let transactions = 0;

  async function save(batch: Waiting[]): Promise<void> {
    try {
      const results = await context.db.transaction((tx) =>
        savePolls(
          context,
          tx,
          batch.map(({ poll }) => poll),
        ),
      );
      const resultsById = new Map(results.map((result) => [Number(result.feedLinkId), result]));
      for (const { poll, resolve } of batch) resolve(resultsById.get(poll.linkId));
    } catch (error) {
      // One bad feed must not take its neighbours with it.
      if (batch.length > 1 && !isDatabaseUnavailable(error)) for (const one of batch) await save([one]);
      else for (const { reject } of batch) reject(error);
    }
  }

  function nextBatch(): Waiting[] {
    let weight = 0;
    const last = waiting.findIndex(({ poll }) => {
      weight += weightOf(poll);
      return weight >= MAX_BATCH_WEIGHT;
    });
    return waiting.splice(0, last < 0 ? waiting.length : last + 1);
  }

  async function drain(): Promise<void> {
    transactions++;
    while (waiting.length > 0) await save(nextBatch());
    transactions--;
  }

  return (poll) =>
    new Promise((resolve, reject) => {
      waiting.push({ poll, resolve, reject });
      if (transactions < MAX_TRANSACTIONS) void drain();
    });
}
