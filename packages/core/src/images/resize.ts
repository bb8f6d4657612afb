import { KB } from '@freshet/base/bytes';
import type { Clock } from '@freshet/base/clock';
import { FetchError } from '@freshet/net';
import pLimit from 'p-limit';
import sharp, { type SharpOptions } from 'sharp';
import { rgbaToThumbHash } from 'thumbhash';
import { ICO_SIGNATURE, largestInIco, rasterizeSvg } from './rasterize.ts';

/** A thumbnail stands for an item in a list. A large image is a picture in its body. */
export type ImageSize = keyof typeof SIZES;

export interface ResizedImage {
  webp: Buffer;
  width: number;
  height: number;
  thumbhash: Buffer;
}

interface ResizeOptions {
  size: ImageSize;
  /** Of the source, with all its frames. */
  maxPixels: number;
  clock: Clock;
}

/** The most that WebP can hold. */
const MAX_HEIGHT = 16_383;
const SIZES = {
  thumbnail: { box: { width: 600, height: MAX_HEIGHT }, moves: false },
  large: { box: { width: 1600, height: MAX_HEIGHT }, moves: true },
};
/** A ThumbHash keeps so little that a larger sample would change nothing. */
const HASH_SAMPLE = 64;
const DECODE_SECONDS = 15;
/** An SVG may begin with a long licence, or with many declarations. */
const SNIFFED_BYTES = 64 * KB;
const JPEG_END = Buffer.from([0xff, 0xd9]);

/** Decoded pixels are the largest thing in memory, and sharp shares libuv's four threads with DNS and zlib. */
const decoding = pLimit(2);

// Each source is decoded once, so libvips' cache would only hold memory.
sharp.cache(false);
// With MALLOC_ARENA_MAX set, sharp would give each picture a thread, and its memory, for every core of the host.
sharp.concurrency(1);

const SIGNATURES = [/^\xff\xd8\xff/, /^\x89PNG/, /^GIF8[79]a/, /^RIFF.{4}WEBP/s, /^\0\0.{2}ftyp.{0,48}avi[fs]/s];

/** Only these reach a decoder, though libvips would open many more. */
function formatOf(source: Buffer): 'raster' | 'ico' | 'svg' {
  const start = source.toString('latin1', 0, SNIFFED_BYTES);
  if (SIGNATURES.some((signature) => signature.test(start))) return 'raster';
  if (start.startsWith(ICO_SIGNATURE)) return 'ico';
  const firstTag = start.match(/<(!doctype html|html|svg)\b/i)?.[1];
  if (firstTag === 'svg') return 'svg';
  throw new FetchError(
    'WRONG_CONTENT',
    `it is ${firstTag ? 'an HTML page, ' : ''}not a JPEG, PNG, GIF, WebP, AVIF, ICO or SVG image`,
  );
}

/** libvips refuses an animated AVIF by its brand. Under the usual brand, it reads the still picture in the file. */
const withStillBrand = (source: Buffer) =>
  source.toString('latin1', 4, 12) === 'ftypavis' ? Buffer.from(source).fill('avif', 8, 12) : source;

async function thumbhashOf(webp: Buffer): Promise<Buffer> {
  const { data, info } = await sharp(webp)
    .resize(HASH_SAMPLE, HASH_SAMPLE, { fit: 'inside' })
    .ensureAlpha()
    .raw()
    .toBuffer({ resolveWithObject: true });
  return Buffer.from(rgbaToThumbHash(info.width, info.height, data));
}

async function resizeRaster(source: Buffer, { size, maxPixels }: ResizeOptions): Promise<ResizedImage> {
  // Reads the header only, so an image is refused before any memory is spent on its pixels.
  const { width, height, pages = 1, format } = await sharp(source, { limitInputPixels: false }).metadata();
  if (width * height > maxPixels) {
    throw new FetchError(
      'CONTENT_TOO_LARGE',
      `the image is ${width} × ${height} pixels, over the limit of ${maxPixels / 1e6} megapixels`,
    );
  }
  const { box, moves } = SIZES[size];
  const encode = (bytes: Buffer, options: SharpOptions) =>
    sharp(bytes, { limitInputPixels: maxPixels, failOn: 'error', autoOrient: !options.animated, ...options })
      .resize({ ...box, fit: 'inside', withoutEnlargement: true })
      .webp({ quality: 80, effort: 2 })
      .timeout({ seconds: DECODE_SECONDS })
      .toBuffer({ resolveWithObject: true });

  const animated = moves && pages > 1 && (format === 'gif' || format === 'webp');
  const { data: webp, info } = await encode(source, { animated }).catch((error) => {
    // An animation that is too long or damaged still has a first frame.
    if (animated) return encode(source, {});
    // Some encoders leave the end marker out. A JPEG that lacks more than that draws a warning.
    if (format === 'jpeg') return encode(Buffer.concat([source, JPEG_END]), { failOn: 'warning' });
    throw error;
  });
  return { webp, width: info.width, height: info.pageHeight ?? info.height, thumbhash: await thumbhashOf(webp) };
}

/** WebP that fits the size, never enlarged, upright, with alpha kept and metadata dropped. */
export async function resize(source: Buffer, options: ResizeOptions): Promise<ResizedImage> {
  const format = formatOf(source);
  const raster =
    format === 'svg' ? await rasterizeSvg(source, SIZES[options.size].box, options.clock) : withStillBrand(source);
  try {
    return await decoding(async () => resizeRaster(format === 'ico' ? await largestInIco(source) : raster, options));
  } catch (error) {
    throw error instanceof FetchError
      ? error
      : new FetchError('WRONG_CONTENT', 'the image is damaged and cannot be decoded');
  }
}
