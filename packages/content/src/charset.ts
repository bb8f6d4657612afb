import { isAscii, isUtf8 } from 'node:buffer';
import { decodeBuffer, getEncoding } from 'encoding-sniffer';

export interface Labels {
  contentType?: string;
  /** A link's override. Only a BOM outranks it. */
  charset?: string | null;
}

export interface Decoded {
  text: string;
  /** Why the text cannot be trusted, as a clause; '' when the bytes fit the encoding. */
  contradiction: string;
}

const CONTENT_TYPE_LABEL = /charset\s*=\s*["']?([\w.:-]+)/i;
/** Pages put scripts and comments ahead of `<meta charset>`, well past the standard's 1,024 bytes. */
const PAGE_LABEL_BYTES = 8192;
/** What a decoder gives for bytes that mean nothing in its encoding. */
const UNDECODABLE = /[\ufffd\x80-\x9f]/;

/** Whether the WHATWG Encoding Standard has a decoder for this label. It names those without one "replacement". */
export function isKnownCharset(label: string): boolean {
  return getEncoding(new Uint8Array(), { userEncoding: label, defaultEncoding: 'replacement' }) !== 'replacement';
}

function decode(bytes: Uint8Array, { contentType = '', charset }: Labels, maxBytes?: number) {
  const encoding = getEncoding(bytes, {
    userEncoding: charset ?? undefined,
    transportLayerEncodingLabel: CONTENT_TYPE_LABEL.exec(contentType)?.[1],
    defaultEncoding: 'utf-8',
    maxBytes,
  }).replace('replacement', 'UTF-8');
  return {
    text: decodeBuffer(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length), { userEncoding: encoding }),
    encoding,
  };
}

/** Decodes a web page by its BOM, else its Content-Type, else its own label, else as UTF-8. */
export const decodeText = (bytes: Uint8Array, contentType?: string): string =>
  decode(bytes, { contentType }, PAGE_LABEL_BYTES).text;

/** Decodes a feed or an OPML file in the same way, and says when its bytes do not fit the encoding that was used. */
export function decodeDocument(bytes: Uint8Array, labels: Labels = {}): Decoded {
  const { text, encoding } = decode(bytes, labels);
  const objection = objectionTo(encoding, bytes, text, labels);
  return { text, contradiction: objection && `read as ${encoding}, but ${objection}` };
}

function objectionTo(encoding: string, bytes: Uint8Array, text: string, { charset }: Labels): string {
  const invalid = `its bytes are not valid ${encoding}`;
  // The last character is passed over, since a document that was cut short may end in half of one.
  const whole = text.slice(0, -1);
  if (encoding === 'UTF-8') return !isUtf8(bytes) && whole.includes('\ufffd') ? invalid : '';
  if (!isAscii(bytes) && isUtf8(bytes)) return 'its bytes are UTF-8';
  if (UNDECODABLE.test(whole)) return invalid;
  if (encoding !== 'windows-1252' || charset || isAscii(bytes)) return '';
  // Servers send ISO-8859-1 by default, and nearly any bytes are valid in it.
  const declared = getEncoding(bytes);
  return declared === encoding || declared === 'UTF-8' ? '' : `it declares ${declared}`;
}
