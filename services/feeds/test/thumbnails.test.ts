import { crc32, deflateSync } from 'node:zlib';
import { page, picture } from '@freshet/testkit';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { startImageScene } from './scenes.ts';

const canvas = (width: number, height: number, background, channels: 3 | 4 = 3) =>
  sharp({ create: { width, height, channels, background } });

async function thumbnailAt(url: string) {
  const response = await fetch(url);
  const bytes = Buffer.from(await response.arrayBuffer());
  if (!response.ok) throw new Error(`${response.status} ${bytes}`);
  const { data, info } = await sharp(bytes).ensureAlpha().raw().toBuffer({ resolveWithObject: true });
  /** Red, green, blue and alpha, each rounded to 0 or 1. */
  const pixel = (x: number, y: number) =>
    [0, 1, 2, 3].map((channel) => Math.round(data[(y * info.width + x) * 4 + channel] / 255));
  return { ...(await sharp(bytes).metadata()), pixel };
}

async function refusalAt(url: string) {
  const response = await fetch(url);
  return `${response.status} ${await response.text()}`;
}

/** A valid black PNG of one bit a pixel: tiny as a file, however large when decoded. */
function blackPng(side: number): Buffer {
  const uint32 = (value: number) => Buffer.from(value.toString(16).padStart(8, '0'), 'hex');
  const chunk = (type: string, data: Buffer) => {
    const body = Buffer.concat([Buffer.from(type), data]);
    return Buffer.concat([uint32(data.length), body, uint32(crc32(body))]);
  };
  return Buffer.concat([
    Buffer.from('89504e470d0a1a0a', 'hex'),
    chunk('IHDR', Buffer.concat([uint32(side), uint32(side), Buffer.from([1, 0, 0, 0, 0])])),
    chunk('IDAT', deflateSync(Buffer.alloc((side / 8 + 1) * side))),
    chunk('IEND', Buffer.alloc(0)),
  ]);
}

test('every format becomes a WebP at most 600 px wide, whatever its label or shape', async () => {
  const { proxied } = await startImageScene();
  for (const format of ['jpeg', 'png', 'gif', 'webp', 'avif']) {
    const { body } = await picture({ format, width: 800, height: 200 });
    const url = proxied(`/${format}`, { headers: { 'content-type': 'text/html' }, body });
    expect(await thumbnailAt(url), format).toMatchObject({ format: 'webp', width: 600, height: 150 });
  }
  for (const [width, height, expected] of [
    [120, 80, { width: 120, height: 80 }],
    [1, 1, { width: 1, height: 1 }],
    [600, 3000, { width: 600, height: 3000 }],
    [9000, 2, { width: 600, height: 1 }],
    [2, 20_000, { height: 16_383 }],
  ]) {
    const url = proxied(`/${width}x${height}`, await picture({ format: 'png', width, height }));
    expect(await thumbnailAt(url)).toMatchObject(expected);
  }
});

test('a sideways photo is turned upright and loses its metadata, and alpha and colours are kept', async () => {
  const { proxied } = await startImageScene();
  const thumbnailOf = async (path: string, image) => thumbnailAt(proxied(path, { body: await image.toBuffer() }));
  const redLeftHalf = [{ input: await canvas(800, 800, 'red').png().toBuffer(), left: 0, top: 0 }];

  const sideways = canvas(1600, 800, 'blue').composite(redLeftHalf).withMetadata({ orientation: 6 });
  const upright = await thumbnailOf('/sideways', sideways.jpeg());
  expect(upright).toMatchObject({ width: 600, height: 1200, hasProfile: false });
  expect(upright.exif).toBeUndefined();
  expect(upright.pixel(300, 100)).toEqual([1, 0, 0, 1]);
  expect(upright.pixel(300, 1100)).toEqual([0, 0, 1, 1]);

  const clear = await thumbnailOf('/clear', canvas(1600, 800, '#0000', 4).composite(redLeftHalf).png());
  expect(clear.pixel(100, 100)).toEqual([1, 0, 0, 1]);
  expect(clear.pixel(500, 100)[3]).toBe(0);

  const print = await thumbnailOf('/cmyk', canvas(100, 100, 'red').toColourspace('cmyk').jpeg());
  expect(print.pixel(50, 50)).toEqual([1, 0, 0, 1]);
  const grey = await thumbnailOf('/grey', canvas(100, 100, 'white').toColourspace('grey16').png());
  expect(grey.pixel(50, 50)).toEqual([1, 1, 1, 1]);
});

test('what is no image, is damaged or cannot be had gets an error status that names the cause', async () => {
  const { site, signer, proxied } = await startImageScene({ FRESHET_ALLOW_NETWORKS: '127.0.0.1/32' });
  const { headers, body: jpeg } = await picture();
  const svg = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>';
  const cases = [
    [{ headers, body: page().body }, /^415 .*an HTML page/],
    [{ headers, body: `<html><body>${svg}` }, /^415 .*an HTML page/],
    [{ headers, body: `<!--ftypavif--><svg` }, /^415 /],
    [{ headers, body: await canvas(9, 9, 'red').tiff().toBuffer() }, /^415 /],
    [{ headers, body: '' }, /^415 /],
    [{ headers, body: jpeg.subarray(0, 2000) }, /^415 .*damaged/],
    [{ headers, body: Buffer.concat([jpeg, Buffer.alloc(10 * 2 ** 20)]) }, /^413 .*10 MB/],
    [{ status: 404 }, /^404 /],
    [{ status: 403 }, /^502 .*403/],
    [{ status: 429 }, /^429 /],
    [{ status: 500 }, /^502 .*500/],
  ];
  for (const [i, [route, expected]] of cases.entries()) {
    expect.soft(await refusalAt(proxied(`/${i}`, route))).toMatch(expected);
  }
  const blocked = signer.proxyUrl(site.origin.replace('127.0.0.1', '127.0.0.2'));
  expect(await refusalAt(blocked)).toMatch(/^502 .*FRESHET_ALLOW_NETWORKS/);
});

test('an image of over 50 megapixels is refused without spending memory on it', async () => {
  const { proxied } = await startImageScene();
  const [fitting, over, vast] = [7064, 7080, 24_000].map((side) => proxied(`/${side}`, { body: blackPng(side) }));
  const peakBytes = () => process.resourceUsage().maxRSS * 1024;

  const before = peakBytes();
  expect(await refusalAt(vast)).toMatch(/^413 .*24000 × 24000 pixels.*50 megapixels/);
  expect(peakBytes() - before).toBeLessThan(100 * 2 ** 20);
  expect(await refusalAt(over)).toMatch(/^413 /);
  expect(await thumbnailAt(fitting)).toMatchObject({ width: 600, height: 600 });
});
