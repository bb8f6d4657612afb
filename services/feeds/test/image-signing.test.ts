import { createHmac } from 'node:crypto';
import { picture, startFreshet } from '@freshet/testkit';
import { expect, test } from 'vitest';
import { startScene, TOKENS } from './scenes.ts';

const [OLD_KEY, NEW_KEY] = ['old', 'new'].map((name) => name.repeat(16));

const pathOf = (key: string, source: string) =>
  `/images/${createHmac('sha256', key).update(source).digest('base64url')}/${Buffer.from(source).toString('base64url')}`;
const statusOf = async ({ url }, path: string) => (await fetch(url + path)).status;
const servedPath = async (freshet) => new URL((await freshet.items())[0].ogImageProxyUrl).pathname;

test('only a correctly signed URL is served, with no token, and a wrong one reaches no publisher', async () => {
  const publicUrl = 'http://127.0.0.1:9/freshet';
  const env = { ...TOKENS, FRESHET_IMAGE_KEYS: NEW_KEY, FRESHET_PUBLIC_URL: publicUrl };
  const { freshet, site, subscribe } = await startScene(env);
  const image = site.serve('/a%20b.jpg?sig=x%2Fy', await picture());
  await subscribe([{ title: 'a', image }]);
  const path = pathOf(NEW_KEY, image);
  expect((await freshet.items())[0].ogImageProxyUrl).toBe(publicUrl + path);

  const [, , signature, source] = path.split('/');
  for (const forged of [
    pathOf(OLD_KEY, image),
    `/images/${signature}/${Buffer.from(`${image}2`).toString('base64url')}`,
    `/images/${signature.slice(1)}/${source}`,
    `/images//${source}`,
    `/images/${signature}`,
    `${path}=`,
    `${path}/more`,
    '/images/',
    '/images/%E0%A4%A/%00',
  ]) {
    expect.soft(await statusOf(freshet, forged), forged).toBe(403);
  }
  expect(site.hits('/a')).toEqual([]);
  expect(await statusOf(freshet, pathOf(NEW_KEY, 'ftp://127.0.0.1/a.jpg'))).toBe(400);
  expect(await statusOf(freshet, path)).toBe(200);
});

test('the made key survives a restart, and rotating keys breaks no URL while the old one is listed', async () => {
  const { freshet: first, site, subscribe } = await startScene();
  const image = site.serve('/a.jpg', await picture());
  await subscribe([{ title: 'a', image }]);
  const madePath = await servedPath(first);
  let freshet = first;
  const restart = async (keys: string) => {
    await freshet.stop();
    freshet = await startFreshet({ ...first.env, FRESHET_IMAGE_KEYS: keys });
  };

  await restart('');
  expect(await statusOf(freshet, madePath)).toBe(200);

  await restart(`${NEW_KEY},${OLD_KEY}`);
  expect(await servedPath(freshet)).toBe(pathOf(NEW_KEY, image));
  expect(await statusOf(freshet, pathOf(NEW_KEY, image))).toBe(200);
  expect(await statusOf(freshet, pathOf(OLD_KEY, image))).toBe(200);
  expect(await statusOf(freshet, madePath)).toBe(403);
  expect(site.hits('/a.jpg')).toHaveLength(1);
});
