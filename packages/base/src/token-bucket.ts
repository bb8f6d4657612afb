// A token bucket is kept as one number, the time at which it will be full again: each token that is taken moves that on
// by one interval, and one may be taken while it is less than a burst ahead.

export interface Rate {
  /** Milliseconds between tokens. */
  interval: number;
  burst: number;
}

export const nextTokenAt = (fullAt: number, { interval, burst }: Rate): number => fullAt - (burst - 1) * interval;

export const withTokenTaken = (fullAt: number, { interval }: Rate, now: number): number =>
  Math.max(fullAt, now) + interval;
