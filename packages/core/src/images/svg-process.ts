// A program of its own: reads an SVG, and writes a PNG no larger than the width and height in its arguments.

import { buffer } from 'node:stream/consumers';
import { MB } from '@freshet/base/bytes';
import sharp from 'sharp';

const MAX_MEMORY = 512 * MB;

const [width, height] = process.argv.slice(2).map(Number);
const parent = process.ppid;

// An ordinary exit would wait for the drawing to end.
setInterval(() => {
  if (process.memoryUsage.rss() > MAX_MEMORY || process.ppid !== parent) process.kill(process.pid, 'SIGKILL');
}, 50).unref();

sharp.concurrency(1);
sharp.block({ operation: ['VipsForeignLoad'] });
sharp.unblock({ operation: ['VipsForeignLoadSvgBuffer'] });

// Read from memory, an SVG has no base address, so librsvg opens no file or URL that it refers to.
// It is drawn straight at the size asked for, whatever size it declares.
const png = await sharp(await buffer(process.stdin), { limitInputPixels: false })
  .resize({ width, height, fit: 'inside', withoutEnlargement: true })
  .png({ compressionLevel: 1 })
  .toBuffer();
process.stdout.write(png);
