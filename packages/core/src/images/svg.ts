import { execFile } from 'node:child_process';
import { type Clock, SECOND } from '@freshet/base/clock';
import { FetchError } from '@freshet/net';
import pLimit from 'p-limit';
import svgProcess from './svg-process.ts?thread';

const TIME_LIMIT = 5 * SECOND;
const MAX_PNG_BYTES = 32 * 2 ** 20;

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
      const cancelTimer = clock.after(TIME_LIMIT, () => child.kill('SIGKILL'));
      // If the process ends before it has read everything, the callback says why.
      child.stdin?.on('error', () => {}).end(svg);
    });
  return drawing(draw);
}
