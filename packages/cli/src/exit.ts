// How a command ends: with a failure and its exit code, or when it is asked to stop.

import { CommanderError } from '@commander-js/extra-typings';
import { withoutCredentials } from '@freshet/base/errors';
import { SettingsError } from '@freshet/base/settings';
import { Code, ConnectError, ErrorReason, errorDetailOf } from '@freshet/client';
import { note } from './terminal/output.ts';

/** The work, or a part of it, failed. */
export const EXIT_FAILED = 1;
/** The arguments or settings are wrong, and nothing was tried. */
export const EXIT_USAGE = 2;

/** A failure that its message explains in full. */
export class Failure extends Error {
  constructor(
    message: string,
    readonly exitCode = EXIT_FAILED,
  ) {
    super(message);
  }
}

/** Prints one sentence and sets the exit code. Any other error is a bug, and is thrown on to keep its stack. */
export function reportFailure(error: unknown): void {
  if (error instanceof CommanderError) {
    // Commander has printed the help, the version or the mistake.
    process.exitCode = error.exitCode === 0 ? 0 : EXIT_USAGE;
  } else if (error instanceof SettingsError) {
    reportFailure(new Failure(error.message, EXIT_USAGE));
  } else if (error instanceof ConnectError) {
    reportFailure(new Failure(explain(error)));
  } else if (error instanceof Failure) {
    note(`freshet: ${error.message}`);
    process.exitCode = error.exitCode;
  } else {
    throw error;
  }
}

/** Works through `subjects` in turn. One that fails is named, and does not stop the rest. */
export async function tryEach(subjects: string[], work: (subject: string, index: number) => Promise<void>) {
  for (const [index, subject] of subjects.entries()) {
    await work(subject, index).catch((error: unknown) => {
      if (!(error instanceof ConnectError) || subjects.length === 1) return reportFailure(error);
      reportFailure(new Failure(`${withoutCredentials(subject)}: ${explain(error)}`));
    });
  }
}

function explain(error: ConnectError): string {
  const { code, rawMessage, cause, metadata, isWireError } = error;
  const { reason, retryAfter } = errorDetailOf(error);
  if (reason === ErrorReason.UNSPECIFIED && !isWireError) {
    if (code === Code.Unavailable && cause) {
      return `${rawMessage}; start it with "freshet serve", or name another with --server.`;
    }
    // The metadata is the headers of an answer that was no Connect error.
    if ([...metadata].length > 0) return `The server answered ${rawMessage}; is it a Freshet feeds service?`;
  }
  if (code === Code.Unauthenticated) {
    return `${rawMessage} This command takes it from FRESHET_TOKEN, FRESHET_ADMIN_TOKEN or FRESHET_READ_TOKEN.`;
  }
  if (reason === ErrorReason.NO_FEED)
    return rawMessage.replace(/\b(from_page|page_rule)\b/g, (field) => `--${field.replace('_', '-')}`);
  return retryAfter?.seconds ? `${rawMessage} (try again in ${retryAfter.seconds} s)` : rawMessage;
}

/**
 * Aborts when the process is asked to stop. Repeats change nothing, since under `npm start` one Ctrl-C
 * arrives twice: from the terminal, and again from npm.
 */
export function stopSignal(): AbortSignal {
  const stop = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => stop.abort());
  return stop.signal;
}
