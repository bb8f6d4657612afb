import { DAY, HOUR, MINUTE, SECOND } from '@freshet/base/clock';

/** Node's timers hold a little under 25 days, and fire at once when given more. */
const LONGEST_DEADLINE = 24 * DAY;
const GRPC_UNITS: Record<string, number> = { H: HOUR, M: MINUTE, S: SECOND, m: 1 };

/** Leaves a deadline that is too far off for Connect's timer to the client, which enforces it too. */
export function dropDistantDeadline(headers: Headers): Headers {
  if (Number(headers.get('connect-timeout-ms')) > LONGEST_DEADLINE) headers.delete('connect-timeout-ms');
  const [, amount, unit = ''] = /^(\d+)(.)$/.exec(headers.get('grpc-timeout') ?? '') ?? [];
  if (Number(amount) * Number(GRPC_UNITS[unit]) > LONGEST_DEADLINE) headers.delete('grpc-timeout');
  return headers;
}
