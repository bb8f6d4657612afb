import { fromJsonString } from '@bufbuild/protobuf';
import type { Client } from '@connectrpc/connect';
import { type AccountsService, type UpdateAccountRequest, UpdateAccountRequestSchema } from '@freshet/proto';

/** What a file for import holds, by its first bytes, in any encoding. `packed` is zip or gzip. */
export function kindOfFile(bytes: Uint8Array): 'opml' | 'items' | 'defaults' | 'packed' {
  const start = String.fromCharCode(...bytes.subarray(0, 100));
  if (start.startsWith('PK\x03\x04') || start.startsWith('\x1f\x8b')) return 'packed';
  if (/^[^<[{]*\{\s*"defaultOverrides"/.test(start)) return 'defaults';
  return /^[^<]*[{[]/.test(start) ? 'items' : 'opml';
}

/** The request that a file of an account's defaults stands for. It throws if the file is malformed. */
export const readDefaults = (bytes: Uint8Array): UpdateAccountRequest =>
  fromJsonString(UpdateAccountRequestSchema, new TextDecoder().decode(bytes));

/**
 * Sets an account's defaults from a file, unless it has some: a shorter retention would delete its items at once. Gives
 * nothing if it kept them.
 */
export async function importDefaults(accounts: Client<typeof AccountsService>, defaults: UpdateAccountRequest) {
  return (await accounts.getCaller({})).defaultOverrides ? undefined : accounts.updateAccount(defaults);
}
