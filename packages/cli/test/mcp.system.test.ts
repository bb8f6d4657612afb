import { page, rss, startFreshet, startPublisher } from '@freshet/testkit';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished, test } from 'vitest';
import { BUILT_COMMAND, run } from './command.ts';

async function connectAssistant(freshet, readOnly: boolean) {
  const { key } = await freshet.accounts.createApiKey({ readOnly });
  const client = new Client({ name: 'test', version: '1' });
  const env = { FRESHET_URL: freshet.url, FRESHET_TOKEN: key };
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [BUILT_COMMAND, 'mcp'], env }));
  onTestFinished(() => client.close());
  return {
    client,
    tools: (await client.listTools()).tools.map((tool) => tool.name),
    async call(name: string, input = {}) {
      const { content, isError } = await client.callTool({ name, arguments: input });
      const [{ text }] = content;
      if (isError) throw new Error(text);
      expect(text.length).toBeLessThanOrEqual(40_000);
      const [warning, json, ...more] = text.split('\n');
      expect([warning, more]).toEqual([expect.stringContaining('untrusted'), []]);
      return JSON.parse(json);
    },
  };
}

test('an assistant subscribes, searches, reads and marks, and with a read-only key only reads', async () => {
  const env = { FRESHET_ADMIN_TOKEN: 'an-admin-token-for-this-test', FRESHET_ITEM_MAX_COUNT: '100' };
  const [freshet, site] = await Promise.all([startFreshet(env), startPublisher()]);
  const [member, reader] = [await connectAssistant(freshet, false), await connectAssistant(freshet, true)];
  expect(reader.tools).toEqual(['search_items', 'read_item', 'list_feeds']);
  expect(member.tools).toEqual([...reader.tools, 'subscribe', 'mark_items']);

  const long = `${'word 🌊 '.repeat(5000)}end`;
  const entries = [
    {
      title: 'Heron',
      link: site.serve('/heron', page()),
      content: '<p>A <b>heron</b> stood</p>',
      date: Date.now() - 3_600_000,
    },
    { title: 'Long', content: `<p>${long} heron</p>` },
    ...Array.from({ length: 50 }, (_, n) => ({
      title: `Wordy ${n} ${'"x" '.repeat(200)}`,
      link: `${site.origin}/${'a'.repeat(900)}${n}`,
    })),
  ];
  const url = site.serve('/feed?key=hidden', rss(entries));
  const { feed } = await member.call('subscribe', { url, channels: ['Birds'] });
  expect(await reader.call('list_feeds')).toEqual({
    feeds: [{ id: feed.id, title: 'Sample feed', channels: ['Birds'], unread: 52 }],
  });

  const found = await reader.call('search_items', { query: 'heron' });
  expect(found).toMatchObject({
    total: 2,
    items: [{ title: 'Heron', snippet_html: expect.stringContaining('<mark>') }, { title: 'Long' }],
  });
  expect(await reader.call('search_items', { query: 'heron', until: '2020-01-01' })).toEqual({ total: 0, items: [] });
  const ids = [];
  for (let token = ''; token !== undefined; ) {
    const part = await reader.call('search_items', { query: 'wordy', limit: 50, page_token: token });
    ids.push(...part.items.map((item) => item.id));
    token = part.next_page_token;
  }
  expect([ids.length, new Set(ids).size]).toEqual([50, 50]);

  const [heronId, longId] = found.items.map((item) => item.id);
  expect((await reader.call('read_item', { id: heronId })).markdown).toBe('A **heron** stood');
  expect((await reader.call('read_item', { id: heronId, from_page: true })).markdown).toContain('The river rose');
  let text = '';
  for (let offset = 0; offset !== undefined; ) {
    const part = await reader.call('read_item', { id: longId, offset });
    text += part.markdown;
    offset = part.next_offset;
  }
  expect(text).toBe(`${long} heron`);

  await member.call('mark_items', { ids: [heronId], read: true, add_labels: ['Seen'] });
  await expect(reader.call('mark_items', { ids: [heronId], read: false })).rejects.toThrow('not found');
  expect(await freshet.items({ read: true })).toMatchObject([{ title: 'Heron', labels: ['Seen'] }]);
  const note = '"\n'.repeat(5000);
  const labels = Array.from({ length: 100 }, (_, n) => `${n}`.padEnd(200, '"'));
  await freshet.feeds.updateItems({ itemIds: [longId], note, addLabels: labels });
  expect((await reader.call('search_items', { noted: true })).items).toMatchObject([
    { title: 'Long', note: `${note.slice(0, 300)}…`, labels: { length: 20 } },
  ]);
  const noted = await reader.call('read_item', { id: longId });
  expect([noted.note, noted.markdown]).toEqual([note, long.slice(0, noted.next_offset)]);
  await expect(member.call('mark_items', { ids: [heronId] })).rejects.toThrow('nothing to change');
  await expect(member.call('search_items', { since: '2020-01-01T10:00' })).rejects.toThrow('with Z or an offset');
  await expect(member.call('read_item', { id: '999999' })).rejects.toThrow('no stored item');
  await expect(member.call('search_items', { limit: 1000 })).rejects.toThrow('limit');

  expect(await run(['mcp'], { ...env, FRESHET_URL: freshet.url })).toEqual({ code: 0, stdout: '', stderr: '' });
  const refused = await run(['mcp'], { FRESHET_URL: freshet.url, FRESHET_TOKEN: 'wrong' });
  expect(refused).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining('not valid') });
});

test('an assistant is not told the address of a page or a feed that is followed', async () => {
  const [freshet, site] = await Promise.all([
    startFreshet({ FRESHET_ADMIN_TOKEN: 'an-admin-token-for-this-test' }),
    startPublisher(),
  ]);
  const body = [1, 2, 3].map((n) => `<article><h2><a href="/news/${n}">Post ${n}</a></h2></article>`).join('');
  const url = site.serve('/members?key=hidden', { headers: { 'content-type': 'text/html' }, body });
  const member = await connectAssistant(freshet, false);
  await expect(member.call('subscribe', { url })).rejects.toThrow('from_page');
  await member.call('subscribe', { url, from_page: true });
  expect((await member.call('list_feeds')).feeds).toMatchObject([{ site_url: site.origin }]);

  for (const [path, link, shown] of [
    ['/k3y0fTheFeed9x7Qw2Lm/feed.xml', 'index.html', ''],
    ['/feed?key=hidden', `${site.origin}/?key=hidden`, ''],
    ['/blog/feed.xml', `${site.origin}/blog/`, '/blog/'],
  ]) {
    const old = rss([{ title: 'Old', date: 1e12 }], { xml: `<link>${link}</link>` });
    const { feed, notice } = await member.call('subscribe', { url: site.serve(path, old) });
    expect([feed.site_url, notice]).toEqual([site.origin + shown, expect.stringContaining('older')]);
  }
});
