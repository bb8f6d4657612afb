import { Code, type ConnectError } from '@connectrpc/connect';
import { backOff } from '@freshet/base/back-off';
import { SECOND } from '@freshet/base/clock';
import { ErrorReason } from '@freshet/proto';
import { errorDetailOf } from './messages.ts';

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
  const { reason, retryAfter } = errorDetailOf(error);
  // Connect reports a body cut off inside a message as `invalid_argument`. The server's own refusals have a reason.
  if (error.code === Code.InvalidArgument) return reason === ErrorReason.UNSPECIFIED;
  // A limit on calls passes, but one on what is stored does not.
  if (reason === ErrorReason.ACCOUNT_LIMIT) return retryAfter !== undefined;
  return PASSING.has(error.code) && reason !== ErrorReason.REQUEST_TOO_LARGE;
}

/** From a half to the whole of a wait that doubles, so that clients do not all return together after a restart. */
export function retryDelay(earlierFailures: number): number {
  return Math.round(backOff(earlierFailures + 1, { first: SECOND / 4, longest: LONGEST_DELAY / 2, jitter: 1 }));
}
