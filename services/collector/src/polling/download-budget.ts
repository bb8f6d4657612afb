/** The bytes of feeds that one copy holds at a time, from the start of their download until they are saved. */
const MAX_HELD_BYTES = 256 * 2 ** 20;
/** An account may hold this many times what is left, so some is always left for the next. */
const MAX_SHARE = 3;

/** One poll's part of the budget. */
export interface Download {
  bytes: number;
  isExceeded: boolean;
  /** Counts a chunk, and says whether the download has to end. */
  take(chunk: Buffer): boolean;
  release(): void;
}

export function downloadBudget(maxFeedSize: number) {
  let left = Math.max(MAX_HELD_BYTES, 2 * maxFeedSize);
  const heldByAccount = new Map<number, number>();
  const heldBy = (accountId: number) => heldByAccount.get(accountId) ?? 0;

  function open(accountId: number): Download {
    function count(bytes: number): void {
      download.bytes += bytes;
      left -= bytes;
      heldByAccount.set(accountId, heldBy(accountId) + bytes);
      if (heldBy(accountId) === 0) heldByAccount.delete(accountId);
    }
    const download: Download = {
      bytes: 0,
      isExceeded: false,
      take(chunk) {
        count(chunk.length);
        download.isExceeded ||= heldBy(accountId) > MAX_SHARE * left;
        return download.isExceeded;
      },
      release: () => count(-download.bytes),
    };
    return download;
  }

  /** More downloads for an account that is near its share would only be cut off. */
  return { open, isNearShare: (accountId: number) => heldBy(accountId) > left };
}
