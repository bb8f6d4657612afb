import { SecretKeyError } from '@freshet/core/secrets';
import { DatabaseStartError } from '@freshet/db';
import { ListenError } from '@freshet/server';
import { Failure } from '../failure.ts';

/** Throws `error` on, as a Failure when it is one of those that explain themselves. */
export function failToStart(error: unknown): never {
  const explainsItself =
    error instanceof DatabaseStartError || error instanceof ListenError || error instanceof SecretKeyError;
  throw explainsItself ? new Failure(error.message) : error;
}
