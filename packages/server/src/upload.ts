import { createWriteStream, existsSync } from 'node:fs';
import { mkdtemp, readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { BinaryReader } from '@bufbuild/protobuf/wire';
import { ConnectError, createContextKey, type HandlerContext } from '@connectrpc/connect';
import { LIGHT } from '@freshet/base/budget';
import { MB } from '@freshet/base/bytes';
import { MAX_ITEMS_FILE_SIZE } from '@freshet/base/contract';
import { lockDirectory, type Unlock } from '@freshet/base/directory-lock';
import { invalid, refusal } from '@freshet/base/errors';
import { counting } from './http.ts';
import { MAX_ITEMS_IMPORT_SIZE } from './limits.ts';

// Connect would hold an ImportItems request in memory several times over. So the file, which is the request's only
// field, goes to disk as it comes, and Connect is given the rest.

const tooLarge = () =>
  refusal('REQUEST_TOO_LARGE', `json is larger than ${MAX_ITEMS_FILE_SIZE / MB} MB; split the file`, { field: 'json' });
const notBase64 = () => invalid('json', 'must be the file in base64');

const DIRECTORY_PREFIX = 'freshet-import-';
const FILE_NAME = 'upload';

/** A request's file, in a temporary directory that only this user can read. */
export class Upload {
  #directory: string | undefined;
  #unlock: Unlock | undefined;
  path = '';
  /** An operation has it, and may outlast its call. */
  isInUse = false;

  async save(chunks: AsyncIterable<Uint8Array> | Uint8Array[]): Promise<void> {
    const bounded = counting(chunks, (size) => {
      if (size > MAX_ITEMS_FILE_SIZE) throw tooLarge();
    });
    try {
      this.#directory ??= await mkdtemp(join(tmpdir(), DIRECTORY_PREFIX));
      // Where no lock can be taken, no other server can take one to remove the directory either.
      this.#unlock ??= await lockDirectory(this.#directory).catch(() => undefined);
      this.path = join(this.#directory, FILE_NAME);
      await pipeline(bounded, createWriteStream(this.path));
    } catch (error) {
      if (error instanceof ConnectError || !(error instanceof Error && 'syscall' in error && 'code' in error))
        throw error;
      throw refusal('UNAVAILABLE', `The server cannot write to its temporary directory (${error.code}): see TMPDIR.`);
    }
  }

  async remove(): Promise<void> {
    await this.#unlock?.();
    if (this.#directory) await removeDirectory(this.#directory);
  }
}

const removeDirectory = (directory: string) => rm(directory, { recursive: true, force: true, maxRetries: 3 });

/** Removes the directories of servers that were killed during an import. Those of running servers are locked. */
export async function removeAbandonedUploads(): Promise<void> {
  for (const entry of await readdir(tmpdir(), { withFileTypes: true }).catch(() => [])) {
    const directory = join(tmpdir(), entry.name);
    // One without its file may be about to be locked, and another user's shows none.
    if (!entry.name.startsWith(DIRECTORY_PREFIX) || !entry.isDirectory() || !existsSync(join(directory, FILE_NAME)))
      continue;
    const unlock = await lockDirectory(directory).catch(() => undefined);
    if (unlock) await unlock().then(() => removeDirectory(directory));
  }
}

export const uploadKey = createContextKey<Upload | undefined>(undefined);

/** The path of an ImportItems request's file. Its directory goes when the call's work has ended. */
export const uploadOf = (call: HandlerContext): string => call.values.get(uploadKey)?.path ?? '';

/** A body from which too much can be taken, and put back. */
class Body {
  readonly #chunks: AsyncIterator<Uint8Array>;
  unread: Buffer = Buffer.alloc(0);
  #size = 0;

  constructor(chunks: AsyncIterable<Uint8Array>) {
    this.#chunks = chunks[Symbol.asyncIterator]();
  }

  /** Reads until more than `length` bytes are unread, and says whether the body had so many. */
  async fill(length = 0): Promise<boolean> {
    const parts: Uint8Array[] = [this.unread];
    for (let size = this.unread.length; size <= length; ) {
      const { done, value } = await this.#chunks.next();
      if (done) break;
      parts.push(value);
      size += value.length;
      this.#size += value.length;
      if (this.#size > MAX_ITEMS_IMPORT_SIZE) throw tooLarge();
    }
    if (parts.length > 1) this.unread = Buffer.concat(parts);
    return this.unread.length > length;
  }

  take(length = Infinity): Buffer {
    const taken = this.unread.subarray(0, length);
    this.unread = this.unread.subarray(length);
    return taken;
  }
}

/** The bytes of a JSON string of base64, up to its closing quote. Some encoders escape `/`, `+` and `=`, or break lines. */
async function* base64Chunks(body: Body) {
  let digits = '';
  for (let isWhole = false; !isWhole; ) {
    if (!body.unread.includes('"') && !(await body.fill(body.unread.length))) throw notBase64();
    const text = body.unread.toString('latin1');
    const quote = text.indexOf('"');
    isWhole = quote >= 0;
    const unfinishedEscape = /\\(u\w{0,3})?$/.exec(text.slice(-5))?.[0] ?? '';
    const end = isWhole ? quote : text.length - unfinishedEscape.length;
    body.take(end);
    digits += text
      .slice(0, end)
      .replace(/\\(?:u00([2-7][\da-f])|(\/)|[nr])/gi, (_, code, slash = '') =>
        code ? String.fromCharCode(Number.parseInt(code, 16)) : slash,
      );
    if (/[^\w+/=-]/.test(digits)) throw notBase64();
    const whole = isWhole ? digits.length : digits.length - (digits.length % 4);
    yield Buffer.from(digits.slice(0, whole), 'base64');
    digits = digits.slice(whole);
  }
}

async function* binaryChunks(body: Body, length: number) {
  for (let left = length; left > 0; ) {
    if (!(await body.fill())) throw invalid('json', 'is cut short');
    const chunk = body.take(left);
    left -= chunk.length;
    yield chunk;
  }
}

/** Field 1, with a length. */
const FILE_TAG = 0x0a;
/** gRPC puts a flag for compression and the message's length first. */
const ENVELOPE_SIZE = 5;

/** Saves the file that the body starts with, and gives what stands in for that start. */
async function saveFile(body: Body, contentType: string, upload: Upload): Promise<Uint8Array | undefined> {
  if (/^application\/json/i.test(contentType)) {
    const start = /^\s*\{\s*"json"\s*:\s*"/.exec(body.unread.toString('latin1', 0, LIGHT));
    if (!start) throw notBase64();
    const standIn = body.take(start[0].length);
    await upload.save(base64Chunks(body));
    return standIn;
  }
  const offset = /^application\/grpc/i.test(contentType) ? ENVELOPE_SIZE : 0;
  const isCompressed = offset > 0 && body.unread[0] !== 0;
  if (isCompressed || body.unread[offset] !== FILE_TAG) return undefined;
  const reader = new BinaryReader(body.unread.subarray(offset + 1));
  const length = reader.uint32();
  if (length > MAX_ITEMS_FILE_SIZE) throw tooLarge();
  const envelope = Buffer.from(body.take(offset + 1 + reader.pos).subarray(0, offset));
  if (offset > 0) envelope.writeUInt32BE(Math.max(0, envelope.readUInt32BE(1) - 1 - reader.pos - length), 1);
  await upload.save(binaryChunks(body, length));
  return envelope;
}

/** The request's body without its file, if that is large. */
export async function* withoutFile(chunks: AsyncIterable<Uint8Array>, header: Headers, upload: Upload) {
  if (Number(header.get('content-length')) > MAX_ITEMS_IMPORT_SIZE) throw tooLarge();
  const body = new Body(chunks);
  const isPlain = (header.get('content-encoding') ?? 'identity') === 'identity';
  const standIn =
    isPlain && (await body.fill(LIGHT)) && (await saveFile(body, header.get('content-type') ?? '', upload));
  if (standIn) yield standIn;
  while (await body.fill()) yield body.take();
}
