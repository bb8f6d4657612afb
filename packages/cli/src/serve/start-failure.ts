import { DatabaseStartError } from '@freshet/db';
import { ListenError } from '@freshet/server';
import { Failure } from '../failure.ts';

/** Throws `error` on, as a Failure when it is one of those that explain themselves. */
export function failToStart(error: unknown): never {
  throw error instanceof DatabaseStartError || error instanceof ListenError ? new Failure(error.message) : error;
}
