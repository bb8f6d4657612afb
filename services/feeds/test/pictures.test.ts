import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { SECOND } from '@freshet/base/clock';
import { picture } from '@freshet/testkit';
import sharp from 'sharp';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startImageScene } from './scenes.ts';

const svg = (content, size = 'width="300" height="200"') =>
  `<svg xmlns="http://www.w3.org/2000/svg" xmlns:xi="http://www.w3.org/2001/XInclude" ${size}>${content}</svg>`;

const canvas = (width, height, background) => sharp({ create: { width, height, channels: 3, background } });

async function animation(format, width, height) {
  const frames = await Promise.all(
    ['red', 'lime', 'blue'].map((colour) => canvas(width, height, colour).png().toBuffer()),
  );
  const options = { delay: [100, 200, 300], effort: 1 };
  return {
    body: await sharp(frames, { join: { animated: true } })
      .toFormat(format, options)
      .toBuffer(),
  };
}

async function imageAt(url) {
  const response = await fetch(url);
  const bytes = Buffer.from(await response.arrayBuffer());
  if (!response.ok) throw new Error(`${response.status} ${bytes}`);
  expect(response.headers.get('content-type')).toBe('image/webp');
  const { format, width, height, pages = 1, delay } = await sharp(bytes).metadata();
  const { channels } = await sharp(bytes).stats();
  return {
    format,
    width,
    height,
    pages,
    delay,
    colour: channels.map(({ mean }) => Math.round(mean / 255)).slice(0, 3),
  };
}

test("a body's picture is up to 1,600 px wide, while its thumbnail stays as it is", async () => {
  const { freshet, site, subscribe } = await startImageScene();
  const image = site.serve('/a.jpg', await picture({ width: 2000, height: 500 }));
  await subscribe([{ title: 'a', image, content: `<p>Text</p><img src="${image}">` }]);
  const [{ contentHtml, ogImageProxyUrl }] = await freshet.items({ includeContent: true });
  const [, url] = contentHtml.match(/src="(.*?)"/);

  expect(url.split('/').at(-1)).toBe(Buffer.from(image).toString('base64url'));
  expect(await imageAt(ogImageProxyUrl)).toMatchObject({ width: 600, height: 150 });
  expect(await imageAt(url)).toMatchObject({ width: 1600, height: 400 });
  expect(await imageAt(ogImageProxyUrl)).toMatchObject({ width: 600 });
  expect(await freshet.items()).toMatchObject([{ thumbnail: { width: 600 } }]);
  for (const otherSize of [url.replace('/large', ''), ogImageProxyUrl.replace('/images', '/images/large')]) {
    expect((await fetch(otherSize)).status).toBe(403);
  }
});

test('an animation moves in a body, and is still as a thumbnail or when its frames are over the pixel limit', async () => {
  const { site, signer } = await startImageScene({ FRESHET_IMAGE_MAX_PIXELS: '200000' });
  for (const format of ['gif', 'webp']) {
    const source = site.serve(`/${format}`, await animation(format, 2000, 20));
    expect(await imageAt(signer.pictureUrl(source))).toMatchObject({
      width: 1600,
      height: 16,
      pages: 3,
      delay: [100, 200, 300],
    });
    expect(await imageAt(signer.proxyUrl(source))).toMatchObject({ width: 600, pages: 1, colour: [1, 0, 0] });
  }
  const long = site.serve('/long', await animation('gif', 400, 400));
  expect(await imageAt(signer.pictureUrl(long))).toMatchObject({ width: 400, height: 400, pages: 1 });

  // sharp writes no animated AVIF. Such a file has this brand, and holds a still picture beside its frames.
  const avif = await canvas(16, 16, 'red').avif({ effort: 0 }).toBuffer();
  const sequence = site.serve('/avif', { body: avif.fill('avis', 8, 12) });
  expect(await imageAt(signer.pictureUrl(sequence))).toMatchObject({ width: 16, pages: 1, colour: [1, 0, 0] });
});

test('a JPEG that lacks only its end marker is served, and one that lacks more is not', async () => {
  const { proxied } = await startImageScene();
  const noise = { width: 200, height: 100, channels: 3, noise: { type: 'gaussian' }, background: 'grey' };
  for (const progressive of [false, true]) {
    const jpeg = await sharp({ create: noise }).jpeg({ progressive }).toBuffer();
    const cutBy = (bytes) => imageAt(proxied(`/${progressive}/${bytes}`, { body: jpeg.subarray(0, -bytes) }));
    expect(await cutBy(2)).toMatchObject({ width: 200, height: 100 });
    await expect(cutBy(500)).rejects.toThrow(/^415 .*damaged/);
  }
});

test('an SVG is drawn as WebP, at its own size or the largest that fits', async () => {
  const { site, signer } = await startImageScene();
  const draw = (path, body) => imageAt(signer.pictureUrl(site.serve(path, { body })));
  const blue = '<rect width="100%" height="100%" fill="blue"/><script>alert(1)</script>';
  const prolog = `\ufeff<?xml version="1.0"?>\n<!-- ${'A licence. '.repeat(1000)} -->\n<!DOCTYPE svg>`;

  expect(await draw('/chart', prolog + svg(blue))).toMatchObject({
    format: 'webp',
    width: 300,
    height: 200,
    colour: [0, 0, 1],
  });
  expect(await draw('/vast', svg(blue, 'width="32000" height="8000"'))).toMatchObject({ width: 1600, height: 400 });
  const shape = `<!-- <svg width="1"> -->${svg(`${blue}<rect width="2pt" height="2pt"/>`, 'viewBox="0,0,24,8" width="100%" stroke-width="2"')}`;
  expect(await draw('/shape', shape)).toMatchObject({ width: 1600, height: 533, colour: [0, 0, 1] });
  expect(await draw('/icon', svg(blue, 'viewBox="0 0 24 12" height="10"'))).toMatchObject({ width: 20, height: 10 });
  await expect(draw('/broken', '<svg><g></svg>')).rejects.toThrow(/^415 .*SVG is damaged/);
});

test('an SVG gets no file and no URL that it refers to', async () => {
  const { site, signer } = await startImageScene();
  const folder = mkdtempSync(join(tmpdir(), 'freshet-svg-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const red = await canvas(300, 200, 'red').png().toBuffer();
  writeFileSync(join(folder, 'red.png'), red);
  writeFileSync(join(folder, 'red.svg'), svg('<rect width="300" height="200" fill="red"/>'));
  const images = [`${folder}/red.png`, `file://${folder}/red.png`, site.serve('/red.png', { body: red })];
  const content = [
    '<rect width="300" height="200" fill="blue"/>',
    ...images.map((href) => `<image width="300" height="200" href="${href}"/>`),
    `<xi:include href="file://${folder}/red.svg"><xi:fallback/></xi:include>`,
  ];

  const drawn = await imageAt(signer.pictureUrl(site.serve('/a.svg', { body: svg(content.join('')) })));
  expect(drawn.colour).toEqual([0, 0, 1]);
  expect(site.hits('/red.png')).toEqual([]);
});

test('an SVG that takes over 5 s to draw is stopped', async () => {
  const { freshet, site, signer } = await startImageScene();
  const slow = '<filter id="f"><feMorphology radius="900"/><feTurbulence baseFrequency=".5" numOctaves="9"/></filter>';
  const body = svg(
    slow + '<rect width="1600" height="1600" filter="url(#f)"/>'.repeat(200),
    'width="1600" height="1600"',
  );
  const timers = vi.spyOn(freshet.clock, 'after');
  const response = fetch(signer.pictureUrl(site.serve('/slow.svg', { body })));
  await expect.poll(() => site.requests).toHaveLength(1);
  await expect.poll(() => timers.mock.calls.some(([ms]) => ms === 5 * SECOND)).toBe(true);
  freshet.clock.advance(5 * SECOND);
  expect(await (await response).text()).toMatch(/too much time or memory/);
});
