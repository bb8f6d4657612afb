import { Code, type ConnectError } from '@connectrpc/connect';
import { SECOND } from '@freshet/base/clock';

const FIRST_DELAY = SECOND / 2;
export const LONGEST_DELAY = 30 * SECOND;

/** A dropped connection is `unknown`, and a server that is stopping may say `canceled`. */
const PASSING = new Set([
  Code.Unavailable,
  Code.Unknown,
  Code.Internal,
  Code.Canceled,
  Code.Aborted,
  Code.DeadlineExceeded,
  Code.ResourceExhausted,
]);

/** Whether the same request could succeed later. */
export function canHeal(error: ConnectError): boolean {
  // Connect reports a body cut off inside a message as `invalid_argument`, though the request was fine.
  return PASSING.has(error.code) || error.rawMessage.startsWith('protocol error:');
}

/** Doubles with each earlier failure, less up to half, so that clients do not all return together after a restart. */
export function retryDelay(earlierFailures: number): number {
  return Math.round(Math.min(FIRST_DELAY * 2 ** earlierFailures, LONGEST_DELAY) * (1 - Math.random() / 2));
}
