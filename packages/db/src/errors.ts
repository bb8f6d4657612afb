import { subscribe } from 'node:diagnostics_channel';
import { codeOf } from '@freshet/base/errors';

/** The database cannot be opened. The message is one sentence for the operator, and holds no password. */
export class DatabaseStartError extends Error {
  override name = 'DatabaseStartError';
}

/** For `catch`: says that `what` cannot be done and why, unless the error explains itself already. */
export const cannot =
  (what: string) =>
  (error: unknown): never => {
    if (error instanceof DatabaseStartError) throw error;
    throw new DatabaseStartError(`Cannot ${what}: ${reasonOf(error)}.`, { cause: error });
  };

/** A backup or a restore failed. The message is for the operator. */
export class BackupError extends Error {
  override name = 'BackupError';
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

/** Whether the error passes `test`, or its cause does, and so on. */
function isCausedBy(error: unknown, test: (link: object) => boolean, depth = MAX_CAUSE_DEPTH): boolean {
  if (!(error instanceof Object) || depth === 0) return false;
  return test(error) || ('cause' in error && isCausedBy(error.cause, test, depth - 1));
}

/** Whether the database, rather than the query, is at fault, so that trying again later may work. */
export const isDatabaseUnavailable = (error: unknown): boolean =>
  isCausedBy(error, (link) => {
    const code = codeOf(link) ?? '';
    return WHILE_CONNECTING in link || DRIVER_CODES.has(code) || SERVER_CODES.test(code);
  });

/** Whether a statement was cancelled for taking too long. That may be the statement's own fault. */
export const isStatementTimeout = (error: unknown): boolean => isCausedBy(error, (link) => codeOf(link) === '57014');

/** An error's first line, to end a sentence with. */
export function reasonOf(error: unknown): string {
  const message = error instanceof Object && 'message' in error ? String(error.message) : String(error);
  return message.replace(/\.?(\n.*)?$/s, '') || (codeOf(error) ?? 'no reason given');
}
