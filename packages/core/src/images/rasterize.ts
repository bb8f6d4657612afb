import { execFile } from 'node:child_process';
import { MB } from '@freshet/base/bytes';
import { type Clock, SECOND } from '@freshet/base/clock';
import { FetchError } from '@freshet/net';
import decodeBmp from 'decode-bmp';
import pLimit from 'p-limit';
import sharp from 'sharp';
import svgProcess from './svg-process.ts?thread';

// The two formats that become a PNG before they are resized.

export const ICO_SIGNATURE = '\0\0\x01\0';

const HEADER_BYTES = 6;
const ENTRY_BYTES = 16;
/** The format's own limit. A bitmap is decoded on the main thread, so one that claims to be larger is refused. */
const MAX_SIDE = 256;

/** The largest picture in a favicon.ico, as PNG. libvips cannot open these, and many sites have no other icon. */
export async function largestInIco(ico: Buffer): Promise<Buffer> {
  const entries = Array.from({ length: ico.readUInt16LE(4) }, (_, index) => {
    const at = HEADER_BYTES + index * ENTRY_BYTES;
    return {
      width: ico.readUInt8(at) || MAX_SIDE,
      depth: ico.readUInt16LE(at + 6),
      size: ico.readUInt32LE(at + 8),
      offset: ico.readUInt32LE(at + 12),
    };
  });
  const [best] = entries.sort((a, b) => b.width - a.width || b.depth - a.depth);
  if (!best) throw new Error('the icon holds no picture');
  const picture = ico.subarray(best.offset, best.offset + best.size);
  if (picture.toString('latin1', 0, 4) === '\x89PNG') return picture;

  // The stated height covers the picture and its mask.
  if (picture.readUInt32LE(4) > MAX_SIDE || picture.readUInt32LE(8) > 2 * MAX_SIDE)
    throw new Error('the icon is too large');
  const { data, width, height } = decodeBmp(picture, { icon: true });
  return sharp(data, { raw: { width, height, channels: 4 } })
    .png()
    .toBuffer();
}

const SVG_TIME_LIMIT = 5 * SECOND;
const MAX_PNG_BYTES = 32 * MB;

const drawing = pLimit(2);

/** Draws an SVG as a PNG. A few bytes of SVG can ask for hours of work, and only a process can be stopped midway. */
export function rasterizeSvg(svg: Buffer, box: { width: number; height: number }, clock: Clock): Promise<Buffer> {
  const draw = () =>
    new Promise<Buffer>((resolve, reject) => {
      const args = [svgProcess, String(box.width), String(box.height)];
      const child = execFile(process.execPath, args, { encoding: 'buffer', maxBuffer: MAX_PNG_BYTES }, (error, png) => {
        cancelTimer();
        if (!error) resolve(png);
        else if (error.code === 1) reject(new FetchError('WRONG_CONTENT', 'the SVG is damaged and cannot be drawn'));
        else if (error.syscall)
          reject(new FetchError('SERVER_BUSY', `no process could start to draw the SVG (${error.code})`));
        else reject(new FetchError('CONTENT_TOO_LARGE', 'the SVG takes too much time or memory to draw'));
      });
      const cancelTimer = clock.after(SVG_TIME_LIMIT, () => child.kill('SIGKILL'));
      // If the process ends before it has read everything, the callback says why.
      child.stdin?.on('error', () => {}).end(svg);
    });
  return drawing(draw);
}
