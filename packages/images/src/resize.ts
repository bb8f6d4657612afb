import { FetchError } from '@freshet/fetch';
import pLimit from 'p-limit';
import sharp from 'sharp';
import { rgbaToThumbHash } from 'thumbhash';

export interface Thumbnail {
  webp: Buffer;
  width: number;
  height: number;
  thumbhash: Buffer;
}

const MAX_WIDTH = 600;
/** The most that WebP can hold. */
const MAX_HEIGHT = 16_383;
/** A ThumbHash keeps so little that a larger sample would change nothing. */
const HASH_SAMPLE = 64;
const DECODE_SECONDS = 15;

/** Decoded pixels are the largest thing in memory, and sharp shares libuv's four threads with DNS and zlib. */
const decoding = pLimit(2);

// Each source is decoded once, so libvips' cache would only hold memory.
sharp.cache(false);

const SIGNATURES = [/^\xff\xd8\xff/, /^\x89PNG/, /^GIF8[79]a/, /^RIFF.{4}WEBP/s, /^\0\0.{2}ftyp.{0,48}avi[fs]/s];

/** Only these reach a decoder: libvips would also open SVG, which can refer to other files. */
function checkFormat(source: Buffer): void {
  const start = source.toString('latin1', 0, 1024);
  if (SIGNATURES.some((signature) => signature.test(start))) return;
  const what = /<(!doctype html|html)/i.test(start) ? 'an HTML page, ' : /<svg/i.test(start) ? 'SVG, ' : '';
  throw new FetchError('wrong_type', `it is ${what}not a JPEG, PNG, GIF, WebP or AVIF image`);
}

async function resize(source: Buffer, maxPixels: number): Promise<Thumbnail> {
  // Reads the header only, so an image is refused before any memory is spent on its pixels.
  const header = await sharp(source, { limitInputPixels: false }).metadata();
  if (header.width * header.height > maxPixels) {
    const size = `${header.width} × ${header.height} pixels`;
    throw new FetchError('too_large', `the image is ${size}, over the limit of ${maxPixels / 1e6} megapixels`);
  }
  const { data: webp, info } = await sharp(source, { limitInputPixels: maxPixels, autoOrient: true, failOn: 'error' })
    .resize({ width: MAX_WIDTH, height: MAX_HEIGHT, fit: 'inside', withoutEnlargement: true })
    .webp({ quality: 80, effort: 2 })
    .timeout({ seconds: DECODE_SECONDS })
    .toBuffer({ resolveWithObject: true });
  const sample = await sharp(webp)
    .resize(HASH_SAMPLE, HASH_SAMPLE, { fit: 'inside' })
    .ensureAlpha()
    .raw()
    .toBuffer({ resolveWithObject: true });
  const thumbhash = Buffer.from(rgbaToThumbHash(sample.info.width, sample.info.height, sample.data));
  return { webp, width: info.width, height: info.height, thumbhash };
}

/** WebP at most 600 px wide, never enlarged, upright, with alpha kept and metadata dropped. */
export async function makeThumbnail(source: Buffer, maxPixels: number): Promise<Thumbnail> {
  checkFormat(source);
  try {
    return await decoding(() => resize(source, maxPixels));
  } catch (error) {
    throw error instanceof FetchError
      ? error
      : new FetchError('wrong_type', 'the image is damaged and cannot be decoded');
  }
}
