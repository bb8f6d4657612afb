// A program of its own: reads an SVG, and writes a PNG no larger than the width and height in its arguments.

import { buffer } from 'node:stream/consumers';
import { MB } from '@freshet/base/bytes';
import sharp from 'sharp';

const MAX_MEMORY = 512 * MB;

const [width = 0, height] = process.argv.slice(2).map(Number);
const parent = process.ppid;

// An ordinary exit would wait for the drawing to end.
setInterval(() => {
  if (process.memoryUsage.rss() > MAX_MEMORY || process.ppid !== parent) process.kill(process.pid, 'SIGKILL');
}, 50).unref();

sharp.concurrency(1);
sharp.block({ operation: ['VipsForeignLoad'] });
sharp.unblock({ operation: ['VipsForeignLoadSvgBuffer'] });

/** Whether it has a viewBox and no size. Such an SVG has only a shape, and a browser fills the column with it. */
function hasOnlyShape(svg: Buffer): boolean {
  const [root = ''] = /<svg\b[^>]*/.exec(svg.toString('latin1').replace(/<!--.*?-->/gs, '')) ?? [];
  return /\sviewBox\s*=/.test(root) && !/[\s"';](width|height)\s*[=:][\s"']*[\d.]+(?![\d.]*%)/.test(root);
}

const svg = await buffer(process.stdin);
// Read from memory, an SVG has no base address, so librsvg opens no file or URL that it refers to.
const image = sharp(svg, { limitInputPixels: false });
const own = await image.metadata();
// It grows only to a square, or a narrow one would be very tall. More density in its place would swell sizes in points.
const grows = Math.max(own.width, own.height) < width && hasOnlyShape(svg);
// It is drawn straight at the size asked for, whatever size it declares.
const png = await image
  .resize({ width, height: grows ? width : height, fit: 'inside', withoutEnlargement: !grows })
  .png({ compressionLevel: 1 })
  .toBuffer();
process.stdout.write(png);
