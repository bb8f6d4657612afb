import { setImmediate } from 'node:timers/promises';
import { isDatabaseUnavailable } from '@freshet/db';
import { FetchError } from '@freshet/net';
import type { CollectResult } from '@freshet/proto';
import type { CollectorOptions } from '../options.ts';
import { type Poll, savePolls } from './save.ts';

export type SaveInBatch = (poll: Poll) => Promise<CollectResult | undefined>;

interface Waiting {
  poll: Poll;
  since: number;
  resolve(result: CollectResult | undefined): void;
  reject(error: unknown): void;
}

/** One batch is prepared while the database works on the other. */
const MAX_TRANSACTIONS = 2;
/** A poll weighs 1, and 1 more for each item that it writes. */
const MAX_BATCH_WEIGHT = 400;
/** A transaction costs as much as a dozen items, so a poll lingers for this many others to share one. */
const ENOUGH_POLLS = 16;

const weightOf = ({ outcome }: Poll) =>
  1 + (outcome instanceof FetchError ? 0 : (outcome.document?.changedEntries.length ?? 0));

/**
 * Gives a function that saves a poll, in a transaction shared with others that end at about the same time. The last
 * of the polls under way never waits. It gives undefined when the poll was fenced off.
 */
export function batchSaves(
  context: CollectorOptions,
  { linger, pollsUnderWay }: { linger: number; pollsUnderWay(): number },
): SaveInBatch {
  const waiting: Waiting[] = [];
  let unsaved = 0;
  let transactions = 0;
  let cancelLinger = () => {};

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

  function startBatches(): void {
    cancelLinger();
    while (waiting[0] && transactions < MAX_TRANSACTIONS) {
      const isComplete = waiting.length >= ENOUGH_POLLS || unsaved >= pollsUnderWay();
      const timeLeft = waiting[0].since + linger - context.clock.now();
      if (!isComplete && timeLeft > 0) {
        cancelLinger = context.clock.after(timeLeft, startBatches);
        return;
      }
      const batch = nextBatch();
      transactions++;
      void save(batch).then(async () => {
        // Lets the saved polls leave the count of those under way.
        await setImmediate();
        unsaved -= batch.length;
        transactions--;
        startBatches();
      });
    }
  }

  return (poll) =>
    new Promise((resolve, reject) => {
      waiting.push({ poll, since: context.clock.now(), resolve, reject });
      unsaved++;
      startBatches();
    });
}
