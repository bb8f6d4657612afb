import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { HOUR } from '@freshet/base/clock';
import { rss, startFreshet, startPublisher } from '@freshet/testkit';
import { build } from 'esbuild';
import { expect, onTestFinished, test } from 'vitest';
import { nodeBundle } from '../../../scripts/bundle.mjs';
import { start } from './command.ts';

const root = resolve(import.meta.dirname, '../../..');

/** Runs an example of the clients page as it is written, in a folder of its own. */
async function startRecipe(name: string, freshet) {
  const folder = mkdtempSync(join(tmpdir(), 'freshet-recipe-'));
  const blocks = readFileSync(join(root, 'docs/clients.md'), 'utf8').split(/^```.*\n/m);
  const contents = `process.chdir(${JSON.stringify(folder)});\n${blocks.find((it) => it.startsWith(`// ${name}\n`))}`;
  const outfile = join(folder, 'recipe.mjs');
  const nodePaths = ['packages/cli', 'services/collector'].map((it) => join(root, it, 'node_modules'));
  await build({ ...nodeBundle, stdin: { contents, loader: 'ts', resolveDir: folder }, nodePaths, outfile });
  const recipe = start([], { FRESHET_URL: freshet.url }, '', outfile);
  onTestFinished(async () => {
    await recipe.stop('SIGKILL');
    rmSync(folder, { recursive: true });
  });
  return { ...recipe, folder };
}

test('the archive keeps what expired, and obeys a retraction before or after that', async () => {
  const env = { FRESHET_RETENTION: '1h', FRESHET_ITEM_CUTOFF: '1h' };
  const [freshet, site] = await Promise.all([startFreshet(env), startPublisher()]);
  const posts = (...titles) => titles.map((title) => ({ title, guid: title }));
  const link = await freshet.add(site.serve('/feed', rss(posts('Early', 'Kept', 'Late'))));
  async function retract(guid, ...titles) {
    const xml = `<deleted-entry xmlns="http://purl.org/atompub/tombstones/1.0" ref="${guid}"/>`;
    site.serve('/feed', rss(posts(...titles), { xml }));
    await freshet.collect(link.id);
  }
  const archive = join((await startRecipe('archive.ts', freshet)).folder, 'archive');
  const titles = () =>
    readdirSync(archive)
      .map((file) => readFileSync(join(archive, file), 'utf8').split('\n')[0])
      .sort();
  await expect.poll(titles).toEqual(['Early', 'Kept', 'Late']);

  await retract('Early', 'Kept', 'Late');
  await expect.poll(titles).toEqual(['Kept', 'Late']);
  freshet.clock.advance(2 * HOUR);
  await expect.poll(() => freshet.items()).toEqual([]);
  await retract('Late', 'Kept', 'New');
  await expect.poll(titles).toEqual(['Kept', 'New']);
});

test('the alert prints each match once, and deletes its webhook when it is interrupted', async () => {
  const [freshet, site] = await Promise.all([startFreshet(), startPublisher()]);
  const alert = await startRecipe('alert.ts', freshet);
  const webhooks = async () => (await freshet.webhooks.listWebhooks({})).webhooks;
  await expect.poll(webhooks).toHaveLength(1);
  await freshet.add(site.serve('/a', rss([{ title: 'Floods' }, { title: 'Drought' }])));
  await freshet.feeds.markRead({});
  await freshet.add(site.serve('/b', rss([{ title: 'Flooded' }])));
  await expect.poll(() => alert.output.stdout).toBe('Floods \nFlooded \n');
  expect(await alert.stop('SIGINT')).toMatchObject({ code: 0, stderr: '' });
  expect(await webhooks()).toEqual([]);
});
