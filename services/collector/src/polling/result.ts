import { create } from '@bufbuild/protobuf';
import { formatDuration } from '@freshet/base/clock';
import type { Reason } from '@freshet/base/errors';
import type { Limits } from '@freshet/core/links';
import type { Overrides } from '@freshet/core/subscriptions';
import type { AvailabilityRow } from '@freshet/db';
import { type CollectResult, CollectResultSchema, CollectStatus, ErrorReason } from '@freshet/proto';
import type { Document } from './document.ts';
import type { SuccessfulPoll } from './fetch-feed.ts';
import { collectsAll, MAX_PAGES } from './window.ts';

/** What saving did for one link. */
interface Saved {
  added: number;
  updated: number;
  /** New items that were already past the display age. */
  hidden: number;
  /** The link that already has the address to which this one has moved. */
  twinId?: number;
}

const entries = (count: number) => (count === 1 ? '1 entry' : `${count} entries`);

export const sentences = (...parts: (string | false | 0 | undefined)[]) => parts.filter(Boolean).join(' ');

/** A link's last failure as the wire has it. */
export const failureOf = ({ reason, publisherStatus }: Pick<AvailabilityRow, 'reason' | 'publisherStatus'>) => ({
  reason: reason ? ErrorReason[reason as Reason] : undefined,
  publisherStatus: publisherStatus ?? undefined,
});

/** What was left out of a document. It holds for as long as the document does. */
export function leftOutOf(
  document: Pick<Document, 'entryCount' | 'tooOld' | 'tooMany' | 'cutShort' | 'hasMorePages'>,
  limits: Limits,
) {
  const { entryCount, tooOld, tooMany, cutShort, hasMorePages } = document;
  const leftOut = [
    tooOld > 0 && `${tooOld} older than ${formatDuration(limits.itemCutoff)} (item_cutoff)`,
    tooMany > 0 && `${tooMany} beyond the newest ${limits.itemMaxCount} (item_max_count)`,
  ].filter(Boolean);
  const notice = sentences(
    leftOut.length > 0 &&
      `Of ${entries(entryCount)}, left out ${leftOut.join(' and ')}. To keep them, make the link an archive or raise the limit.`,
    cutShort && 'The document was cut short; its whole entries were read.',
    hasMorePages &&
      (collectsAll(limits)
        ? `Older entries are on further pages, which are collected once, in the background, up to page ${MAX_PAGES}.`
        : 'Older entries are on further pages. To collect them, make the link an archive.'),
  );
  return { notice, itemsOutsideWindow: tooOld + tooMany, cutShort, hasMorePages };
}

/** What the server's limits, which suit news, will take from these subscriptions. Those that they chose go unsaid. */
export function serverLimitsNotice(subscriptions: Overrides[], settings: Limits): string {
  const applies = (name: keyof Limits) =>
    settings[name] !== Infinity && subscriptions.some((own) => !own.archive && own[name] === null);
  const losses = [
    applies('itemCutoff') && `entries older than ${formatDuration(settings.itemCutoff)} are left out`,
    applies('itemMaxCount') && `only a feed's newest ${settings.itemMaxCount} are collected`,
    applies('displayMaxAge') && `items are hidden after ${formatDuration(settings.displayMaxAge)}`,
    applies('retention') && `unsaved items are deleted after ${formatDuration(settings.retention)}, read or not`,
  ].filter(Boolean);
  if (losses.length === 0) return '';
  return `By the server's limits, ${losses.join('; ')}. To keep everything, set archive in the overrides or in the account's defaults.`;
}

export const noticeOf = (leftOut: string, { hidden, twinId }: Pick<Saved, 'hidden' | 'twinId'>, limits: Limits) =>
  sentences(
    leftOut,
    hidden > 0 &&
      `Found ${entries(hidden)} older than the display age of ${formatDuration(limits.displayMaxAge)}; a max age of 0s shows them.`,
    twinId && `The feed has moved to the address of feed link ${twinId}; both links are kept.`,
  );

export const failedResultOf = (health: Pick<AvailabilityRow, 'lastError' | 'reason' | 'publisherStatus'>) =>
  create(CollectResultSchema, { status: CollectStatus.FAILED, error: health.lastError, ...failureOf(health) });

export function successOf(
  row: Pick<AvailabilityRow, 'notice' | 'itemsOutsideWindow'>,
  { document, hadBody, remembered }: SuccessfulPoll,
  saved: Saved,
  limits: Limits,
): CollectResult {
  return create(CollectResultSchema, {
    status: document ? CollectStatus.COLLECTED : CollectStatus.NOT_MODIFIED,
    itemsSeen: hadBody ? remembered.entryCount : 0,
    itemsNew: saved.added,
    itemsUpdated: saved.updated,
    itemsOutsideWindow: document && row.itemsOutsideWindow,
    cutShort: document?.cutShort,
    notice: noticeOf(row.notice, document ? saved : { hidden: 0 }, limits),
  });
}
