import { subscribe } from 'node:diagnostics_channel';

/** The database cannot be opened. The message is one sentence for the operator, and holds no password. */
export class DatabaseStartError extends Error {
  override name = 'DatabaseStartError';
}

const DRIVER_CODES = new Set([
  'CONNECTION_CLOSED',
  'CONNECTION_DESTROYED',
  'CONNECTION_ENDED',
  'QUEUE_TIMEOUT',
  'QUERY_TIMEOUT',
]);

/** SQLSTATEs: connection lost, out of resources, shut down, read-only after a failover, idle for too long. */
const SERVER_CODES = /^(08...|53...|57P..|25006|25P03)$/;

// A failure to connect arrives as Node's own error, and ECONNREFUSED from the database looks just like
// ECONNREFUSED from a publisher. The mark tells them apart, and survives the driver's copying of errors.
const WHILE_CONNECTING = Symbol('while connecting to the database');
subscribe('tracing:postgres:connect:error', (attempt) => {
  const { error } = attempt as { error: unknown };
  if (error instanceof Object) Object.defineProperty(error, WHILE_CONNECTING, { value: true });
});

const MAX_CAUSE_DEPTH = 8;

/** Whether the database, rather than the query, is at fault, so that trying again later may work. */
export function isDatabaseUnavailable(error: unknown): boolean {
  for (let depth = 0, cause = error; cause instanceof Object && depth < MAX_CAUSE_DEPTH; depth++) {
    const code = codeOf(cause) ?? '';
    if (WHILE_CONNECTING in cause || DRIVER_CODES.has(code) || SERVER_CODES.test(code)) return true;
    cause = 'cause' in cause ? cause.cause : undefined;
  }
  return false;
}

/** Whether a statement was cancelled for taking too long. That may be the statement's own fault, so it is no outage. */
export const isStatementTimeout = (error: unknown): boolean =>
  codeOf(error instanceof Error && error.cause ? error.cause : error) === '57014';

export function codeOf(error: unknown): string | undefined {
  return error instanceof Object && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}

/** An error's first line, to end a sentence with. */
export function reasonOf(error: unknown): string {
  const message = error instanceof Object && 'message' in error ? String(error.message) : String(error);
  return message.replace(/\.?(\n.*)?$/s, '') || (codeOf(error) ?? 'no reason given');
}
