import { isAscii, isUtf8, transcode } from 'node:buffer';
import { normalizeEncoding } from '@exodus/bytes/encoding.js';
import { decodeAs, detectEncoding, fitsEncoding, isMostlyUtf8, WESTERN } from './charset-detection.ts';

/** How far into a document its XML declaration or `<meta charset>` is looked for. */
const DECLARATION_BYTES = 8192;
const ESCAPE = 0x1b;

const CONTENT_TYPE_LABEL = /charset\s*=\s*["']?([\w.:-]+)/i;
const XML_LABEL = /<\?xml\s[^<>]{0,100}?encoding\s*=\s*["']?([\w.:-]+)/i;
const META_LABEL = /<meta\s[^<>]{0,200}?charset\s*=\s*["']?([\w.:-]+)/i;

/** Names in everyday use that the WHATWG Encoding Standard does not list. */
const ALIASES = new Map([
  ['cp932', 'shift_jis'],
  ['cp936', 'gbk'],
  ['cp949', 'euc-kr'],
  ['cp950', 'big5'],
  ['cp874', 'windows-874'],
  ['eucjp', 'euc-jp'],
  ['euckr', 'euc-kr'],
  ['macroman', 'macintosh'],
]);

/**
 * Decodes a feed, page or OPML file, which may be cut in the middle of a character. Never throws.
 *
 * Unicode shows in the bytes themselves. Anything else takes the first label that the bytes do not
 * contradict (Content-Type, then the document's own), and failing that is detected.
 */
export function decodeText(bytes: Uint8Array, contentType = ''): string {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const text = decodeWide(buffer) ?? decodeNarrow(withoutUtf8Bom(buffer), contentType);
  return text.startsWith('\ufeff') ? text.slice(1) : text;
}

function withoutUtf8Bom(bytes: Buffer): Buffer {
  return bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? bytes.subarray(3) : bytes;
}

/** UTF-16 and UTF-32, known by a BOM or by the zeros around the ASCII that markup starts with. */
function decodeWide(bytes: Buffer): string | undefined {
  if (bytes.length < 2) return undefined;
  const start = bytes.toString('hex', 0, 4);
  if (/^(fffe|(?!00)..00)0000/.test(start)) return decodeUtf32(bytes, 'readUInt32LE');
  if (/^0000(feff|00(?!00))/.test(start)) return decodeUtf32(bytes, 'readUInt32BE');
  if (/^(fffe|((?!00)..00){2})/.test(start)) return decodeAs(bytes, 'utf-16le');
  if (/^(feff|(00(?!00)..){2})/.test(start)) return decodeAs(bytes, 'utf-16be');
  return undefined;
}

function decodeUtf32(bytes: Buffer, read: 'readUInt32LE' | 'readUInt32BE'): string {
  const characters = Array.from({ length: bytes.length >>> 2 }, (_, index) => {
    const code = bytes[read](index * 4);
    return code <= 0x10ffff ? String.fromCodePoint(code) : '\ufffd';
  });
  return characters.join('').toWellFormed();
}

function decodeNarrow(bytes: Buffer, contentType: string): string {
  if (isAscii(bytes)) return isIso2022Jp(bytes) ? decodeAs(bytes, 'iso-2022-jp') : bytes.toString('latin1');
  // Other encodings almost never form valid UTF-8 by chance, so this outranks every label.
  // On Node 20 going through UTF-16 is faster than toString('utf8').
  if (isUtf8(bytes)) return transcode(bytes, 'utf8', 'utf16le').toString('utf16le');

  const labelled = labelledEncodings(bytes, contentType);
  const legacy = labelled.filter((encoding) => !encoding.startsWith('utf-'));
  const asUtf8 = decodeAs(bytes, 'utf-8');
  if (isMostlyUtf8(asUtf8, { expected: legacy.length === 0 })) return asUtf8;
  // Servers add ISO-8859-1 by default, so any other label is better evidence.
  const ranked = legacy.toSorted((a, b) => Number(a === WESTERN) - Number(b === WESTERN));
  return decodeAs(bytes, ranked.find((encoding) => fitsEncoding(bytes, encoding)) ?? detectEncoding(bytes));
}

function isIso2022Jp(bytes: Buffer): boolean {
  return bytes.includes(ESCAPE) && (bytes.includes('\x1b$B') || bytes.includes('\x1b$@'));
}

function labelledEncodings(bytes: Buffer, contentType: string): string[] {
  const head = bytes.toString('latin1', 0, DECLARATION_BYTES);
  return [CONTENT_TYPE_LABEL.exec(contentType), XML_LABEL.exec(head), META_LABEL.exec(head)].flatMap((match) => {
    const label = match?.[1]?.toLowerCase() ?? '';
    const encoding = ALIASES.get(label) ?? normalizeEncoding(label) ?? normalizeEncoding(label.replaceAll('_', '-'));
    return encoding && encoding !== 'replacement' && encoding !== 'x-user-defined' ? [encoding] : [];
  });
}
