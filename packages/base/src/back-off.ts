/** How a wait grows with failures in a row. Times are milliseconds. */
export interface BackOff {
  /** The wait after one failure. */
  first: number;
  /** What each further failure multiplies it by. 2 by default. */
  growth?: number;
  /** The most that it grows to, before jitter. None by default. */
  longest?: number;
  /** Up to this share is added at random, so that those who failed together do not come back together. */
  jitter?: number;
}

/** The wait after this many failures in a row. */
export function backOff(failures: number, { first, growth = 2, longest = Infinity, jitter = 0 }: BackOff): number {
  return Math.min(first * growth ** Math.max(failures - 1, 0), longest) * (1 + jitter * Math.random());
}
