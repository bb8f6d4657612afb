import { normalizeEncoding, TextDecoder } from '@exodus/bytes/encoding.js';
import { analyse } from 'chardet';

/** Detection is slow, so it sees only this much of the text that is not ASCII. */
const SAMPLE_BYTES = 8192;
/** Below this many bytes past ASCII, letter statistics cannot overrule a Latin label or the default. */
const LATIN_EVIDENCE_BYTES = 12;
/** The share of characters past ASCII that may be damaged in text of the right encoding. */
const DAMAGE_ALLOWED = 0.05;
export const WESTERN = 'windows-1252';

const LATIN_ENCODING = /^(windows-125[02478]|iso-8859-([234]|1[03-6])|macintosh)$/;
/** Chinese and Korean bytes are often valid Shift_JIS, where they give half-width kana and no others. */
const HALF_WIDTH_KANA = /^(?![\s\S]*[\u3041-\u30ff])[\s\S]*[\uff61-\uff9f]/;
const CYRILLIC_ENCODING = /^(windows-1251|koi8-[ru])$/;
const MULTI_BYTE_ENCODING = /^(shift_jis|euc-..|gb.+|big5)$/;

/** Decodes by the WHATWG rules, which Node's own decoder departs from. A cut last character is dropped. */
export function decodeAs(bytes: Uint8Array, encoding: string): string {
  return new TextDecoder(encoding).decode(bytes, { stream: true });
}

/** Whether text that was decoded as UTF-8 is that with a few stray bytes, and not another encoding. */
export function isMostlyUtf8(text: string, { expected }: { expected: boolean }): boolean {
  const damaged = countMatched(text, /\ufffd+/g);
  const sound = countMatched(text, /[\x80-\ufffc]+/g);
  return expected ? sound >= damaged * 2 : sound > damaged * 4;
}

/** False when the bytes contradict the encoding: they are invalid in it, or spell nothing like its script. */
export function fitsEncoding(bytes: Buffer, encoding: string): boolean {
  const sample = sampleOf(bytes);
  return (LATIN_ENCODING.test(encoding) && !hasEvidence(sample)) || fitsSample(sample, encoding);
}

/** The likeliest encoding of bytes that are not UTF-8. */
export function detectEncoding(bytes: Buffer): string {
  const sample = sampleOf(bytes);
  const isLatin = looksLatin(sample);
  const candidates = analyse(sample).flatMap(({ name, confidence }) => {
    const encoding = normalizeEncoding(name);
    if (!encoding || encoding === 'replacement' || encoding.startsWith('utf-')) return [];
    // One or two ideographs amid ASCII look like accented letters, so they need real confidence.
    const isPossible =
      !isLatin || LATIN_ENCODING.test(encoding) || (MULTI_BYTE_ENCODING.test(encoding) && confidence > 80);
    return isPossible && fitsSample(sample, encoding) ? [encoding] : [];
  });
  if (isLatin && !hasEvidence(sample)) return WESTERN;
  return candidates.find((encoding) => !HALF_WIDTH_KANA.test(decodeAs(sample, encoding))) ?? candidates[0] ?? WESTERN;
}

function hasEvidence(sample: Buffer): boolean {
  return countMatched(sample.toString('latin1'), /[\x80-\xff]+/g) >= LATIN_EVIDENCE_BYTES;
}

function fitsSample(sample: Buffer, encoding: string): boolean {
  if (LATIN_ENCODING.test(encoding)) return looksLatin(sample);
  const text = decodeAs(sample, encoding);
  const pastAscii = countMatched(text, /[\x80-\uffff]+/g);
  if (countMatched(text, /[\x80-\x9f\ufffd]+/g) > pastAscii * DAMAGE_ALLOWED) return false;
  // windows-1251 and KOI8 swap the cases, so the wrong one gives words that start small and go on in capitals.
  return !CYRILLIC_ENCODING.test(encoding) || countMatched(text, /[а-я][А-Я]/g) <= countMatched(text, /[А-Я][а-я]/g);
}

/** Latin scripts scatter accented letters among ASCII ones; other scripts fill whole words. */
function looksLatin(sample: Buffer): boolean {
  // Padding and rules repeat one byte, and say nothing about the script.
  const text = sample.toString('latin1').replace(/([\x80-\xff])\1{2,}/g, '$1');
  const scattered = text.replace(
    /[\x80-\xff]{4,}|(?:[\x80-\xbf][\x40-\xff]){3,}|(?:[\x80-\xff]{1,2}[\x40-\x7e]?){6,}/g,
    '',
  );
  return countMatched(scattered, /[\x80-\xff]+/g) * 2 >= countMatched(text, /[\x80-\xff]+/g);
}

/** The stretches between tags that hold bytes past ASCII. No encoding here uses `<` or `>` inside a character. */
function sampleOf(bytes: Buffer): Buffer {
  let sample = '';
  for (const [stretch] of bytes.toString('latin1').matchAll(/[^<>\n]+/g)) {
    const first = stretch.search(/[\x80-\xff]/);
    if (first >= 0) sample += `${stretch.slice(Math.max(0, first - 80))} `;
    if (sample.length >= SAMPLE_BYTES) break;
  }
  return Buffer.from(sample.slice(0, Math.min(SAMPLE_BYTES, sample.length - 1)), 'latin1');
}

function countMatched(text: string, pattern: RegExp): number {
  return text.length - text.replace(pattern, '').length;
}
