/** The bytes of feeds that one copy holds at a time, from the start of their download until they are saved. */
const MAX_HELD_BYTES = 256 * 2 ** 20;

export type DownloadBudget = ReturnType<typeof downloadBudget>;

/** Gives a function that opens one poll's share of the budget. */
export function downloadBudget(maxFeedSize: number) {
  let left = Math.max(MAX_HELD_BYTES, 2 * maxFeedSize);
  return () => {
    let held = 0;
    const share = {
      isExceeded: false,
      /** Counts a chunk, and says whether the download has to end. */
      take(chunk: Buffer): boolean {
        held += chunk.length;
        left -= chunk.length;
        share.isExceeded ||= left < 0;
        return share.isExceeded;
      },
      release(): void {
        left += held;
        held = 0;
      },
    };
    return share;
  };
}
