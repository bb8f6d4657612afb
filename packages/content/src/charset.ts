import { isAscii, isUtf8 } from 'node:buffer';
import { bufferOf } from '@freshet/base/bytes';
import { decodeBuffer, getEncoding } from 'encoding-sniffer';

// Bytes are read by their BOM, else a link's charset, else the Content-Type, else their own label, else as UTF-8.

export interface Labels {
  contentType?: string;
  /** A link's override. */
  charset?: string | null;
}

/** A document's label does not fit its bytes. The message is a clause that names the label; the caller adds a remedy. */
export class CharsetError extends Error {
  override readonly name = 'CharsetError';
}

const LABEL = /(?:charset|encoding)\s*=\s*["']?([\w.:-]{1,40})/i;
/** Pages put scripts and comments ahead of `<meta charset>`, well past the standard's 1,024 bytes. */
const PAGE_LABEL_BYTES = 8192;
const DOCUMENT_LABEL_BYTES = 1024;
const BOM_BYTES = 3;
/** Templates leave blank lines ahead of the XML declaration, where the standard no longer sees it. */
const BEFORE_DECLARATION = /^[ \t\r\n]+(?=<\?xml)/;

/** Whether the WHATWG Encoding Standard has a decoder for this label. It names those without one "replacement". */
export function isKnownCharset(label: string): boolean {
  return getEncoding(new Uint8Array(), { userEncoding: label, defaultEncoding: 'replacement' }) !== 'replacement';
}

/** The encoding that the labels give, and the label as it was written. */
function encodingOf(bytes: Uint8Array, { contentType = '', charset }: Labels, maxBytes: number) {
  const head = bufferOf(bytes).toString('latin1', 0, maxBytes);
  const served = LABEL.exec(contentType)?.[1];
  const encoding = getEncoding(bytes.subarray(BEFORE_DECLARATION.exec(head)?.[0].length), {
    userEncoding: charset ?? undefined,
    transportLayerEncodingLabel: served,
    defaultEncoding: 'utf-8',
    maxBytes,
  }).replace('replacement', 'UTF-8');
  return { encoding, label: charset ?? served ?? LABEL.exec(head)?.[1] };
}

const decode = (bytes: Uint8Array, encoding: string) => decodeBuffer(bufferOf(bytes), { userEncoding: encoding });

const count = (text: string, pattern: RegExp) => text.length - text.replace(pattern, '').length;

/** The one test of a label: how the bytes show that it is wrong, or '' when it fits. */
function misfitOf(bytes: Uint8Array, encoding: string, text: string): string {
  if (isUtf8(bytes)) return encoding === 'UTF-8' || isAscii(bytes) ? '' : 'its bytes are UTF-8';
  // A document that was cut short may end in half of a character.
  if (!text.slice(0, -1).includes('\ufffd')) return '';
  return excessOfInvalid(bytes, encoding, text) > Number(text.endsWith('\ufffd'))
    ? `its bytes are not ${encoding}`
    : '';
}

/** How many more sequences are invalid than are valid and not ASCII. */
function excessOfInvalid(bytes: Uint8Array, encoding: string, text: string): number {
  // A publisher's own U+FFFD is a valid character.
  const written = encoding === 'UTF-8' ? count(bufferOf(bytes).toString('latin1'), /\xef\xbf\xbd/g) / 3 : 0;
  const valid = count(text, /[^\0-\x7f\udc00-\udfff\ufffd]+/g) + written;
  return count(text, /\ufffd/g) - written - valid;
}

function decodeIfFitting(bytes: Uint8Array, { encoding, label }: ReturnType<typeof encodingOf>): string {
  const text = decode(bytes, encoding);
  const misfit = misfitOf(bytes, encoding, text);
  if (!misfit) return text;
  throw new CharsetError(label ? `is labelled "${label}", but ${misfit}` : `names no charset, and ${misfit}`);
}

/** Decodes a web page in which only addresses are sought, and so takes any label on trust. */
export const decodeText = (bytes: Uint8Array, contentType?: string): string =>
  decode(bytes, encodingOf(bytes, { contentType }, PAGE_LABEL_BYTES).encoding);

/** Whether the text that `decodeText` gives may be kept. */
export function fitsItsLabel(bytes: Uint8Array, contentType?: string): boolean {
  const { encoding } = encodingOf(bytes, { contentType }, PAGE_LABEL_BYTES);
  return !misfitOf(bytes, encoding, decode(bytes, encoding));
}

/**
 * Decodes a web page whose text is kept.
 * @throws {CharsetError}
 */
export const decodePage = (bytes: Uint8Array, contentType?: string, charset?: string | null): string =>
  decodeIfFitting(bytes, encodingOf(bytes, { contentType, charset }, PAGE_LABEL_BYTES));

/**
 * A feed or an OPML file as UTF-8, which most are already. So only the parts that are needed have to become text.
 * @throws {CharsetError}
 */
export function toUtf8(bytes: Uint8Array, labels: Labels = {}): Buffer {
  const labelled = encodingOf(bytes, labels, DOCUMENT_LABEL_BYTES);
  if (labelled.encoding === 'UTF-8' && isUtf8(bytes)) return bufferOf(bytes);
  return Buffer.from(decodeIfFitting(bytes, labelled));
}

/**
 * Decodes a file that may be too large to hold, and has no label but a BOM.
 * @throws {CharsetError} after its last piece
 */
export function* decodePieces(pieces: Iterable<Uint8Array>): Generator<string> {
  let decoder: TextDecoder | undefined;
  let excess = 0;
  for (const bytes of pieces) {
    decoder ??= new TextDecoder(encodingOf(bytes, {}, BOM_BYTES).encoding);
    const text = decoder.decode(bytes, { stream: true });
    if (!isAscii(bytes)) excess += excessOfInvalid(bytes, decoder.encoding.toUpperCase(), text);
    yield text;
  }
  if (excess > 0) throw new CharsetError(`names no charset, and its bytes are not ${decoder?.encoding.toUpperCase()}`);
}
