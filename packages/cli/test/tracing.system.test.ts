import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { clientsOf, rss, startPublisher, testDatabaseEnv } from '@freshet/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { serve } from './command.ts';

const CALLERS_SPAN = 'c'.repeat(16);
const inTrace = (digit: string, flags = '01') => ({
  headers: { traceparent: `00-${digit.repeat(32)}-${CALLERS_SPAN}-${flags}`, tracestate: 'vendor=1' },
});

/** Freshet, with an OTLP receiver to send to. */
async function serveWithReceiver(env) {
  const [database, receiver] = await Promise.all([testDatabaseEnv(), startPublisher()]);
  onTestFinished(database.remove);
  const bodies: Buffer[] = [];
  receiver.serve('/v1/traces', async (request, response) => {
    bodies.push(await buffer(request));
    response.end();
  });
  const settings = { FRESHET_ENRICH: 'off', FRESHET_STORIES: 'off', OTEL_EXPORTER_OTLP_ENDPOINT: receiver.origin };
  const server = await serve({ ...database.env, ...settings, OTEL_BSP_SCHEDULE_DELAY: '50', ...env });
  onTestFinished(async () => void (await server.stop()));
  return { server, receiver, bodies, ...clientsOf(server.url) };
}

test('a trace runs from a call through the collector to the publisher and the database', async () => {
  const { server, bodies, collector, feeds } = await serveWithReceiver({
    OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json',
    OTEL_SERVICE_NAME: 'river',
  });
  const site = await startPublisher();
  const url = site.serve('/secret-path', rss([{ title: 'secret-title' }]));
  let requestId: string;
  const onHeader = (headers) => {
    requestId = headers.get('x-request-id');
  };
  await collector.addFeedLink({ url }, { ...inTrace('1'), onHeader });
  await collector.collectFeeds({}, inTrace('2'));
  await collector.collectFeeds({}, inTrace('3', '00'));
  await feeds.fetchFeeds({ query: 'secret' }, inTrace('4'));
  const share = await feeds.createShare({});
  await fetch(share.url, inTrace('5'));
  await fetch(`${server.url}/readyz`, inTrace('6'));
  await feeds.listLabels({}, inTrace('7'));

  const resources = () => bodies.flatMap((body) => JSON.parse(body.toString()).resourceSpans);
  const spans = () => resources().flatMap(({ scopeSpans }) => scopeSpans.flatMap((scope) => scope.spans));
  /** Each span of a trace, as the names that lead to it from the caller's own. */
  function pathsIn(digit: string, parentId = CALLERS_SPAN): string[] {
    return spans()
      .filter((span) => span.traceId === digit.repeat(32) && span.parentSpanId === parentId)
      .flatMap(({ name, spanId }) => {
        const short = name.replace(/^freshet\.v1\.\w+\//, '');
        return [short, ...pathsIn(digit, spanId).map((path) => `${short} > ${path}`)];
      });
  }
  const expectPaths = (digit: string, ...paths: string[]) =>
    expect.poll(() => pathsIn(digit)).toEqual(expect.arrayContaining(paths));

  await expectPaths('1', 'AddFeedLink > AddFeedLink > GET', 'AddFeedLink > AddFeedLink > INSERT');
  await expectPaths(
    '2',
    'CollectFeeds > CollectFeeds > collect > GET',
    'CollectFeeds > CollectFeeds > collect > UPDATE',
  );
  await expect.poll(() => pathsIn('4').join()).toMatch(/FetchFeeds > (SELECT|WITH)/);
  await expectPaths('5', 'GET /shares/* > SELECT');
  await expectPaths('7', 'ListLabels');
  expect([...pathsIn('3'), ...pathsIn('6')]).toEqual([]);
  expect(spans().filter((span) => span.name === 'GET')).toHaveLength(2);

  expect(spans().find((span) => span.name.endsWith('AddFeedLink')).attributes).toContainEqual({
    key: 'freshet.request_id',
    value: { stringValue: requestId },
  });
  expect(resources()[0].resource.attributes).toContainEqual({ key: 'service.name', value: { stringValue: 'river' } });
  for (const secret of ['secret-', share.url.slice(-30)]) expect(bodies.join()).not.toContain(secret);
  expect(site.hits('/secret-path')).toHaveLength(3);
  expect(site.requests.flatMap(({ headers }) => Object.keys(headers)).join()).not.toMatch(/trace|baggage/);
});

test('traces go as protobuf by default, with the given headers, and a receiver that fails costs only a warning', async () => {
  const { server, receiver, bodies, feeds } = await serveWithReceiver({ OTEL_EXPORTER_OTLP_HEADERS: 'x-key=open' });
  await feeds.fetchFeeds({});
  await expect.poll(() => bodies.join()).toContain('freshet.v1.FeedsService/FetchFeeds');
  expect(receiver.requests[0].headers).toMatchObject({ 'content-type': 'application/x-protobuf', 'x-key': 'open' });

  receiver.serve('/v1/traces', { status: 400 });
  await feeds.fetchFeeds({});
  await expect.poll(() => server.output.stdout).toContain('traces could not be sent');
  expect((await server.stop()).code).toBe(0);
});

test('while tracing is off, none of OpenTelemetry is loaded', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'freshet-coverage-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const { server, receiver, feeds } = await serveWithReceiver({ OTEL_SDK_DISABLED: 'true', NODE_V8_COVERAGE: folder });
  await feeds.fetchFeeds({}, inTrace('1'));
  await server.stop();

  const loaded = readdirSync(folder)
    .flatMap((name) => JSON.parse(readFileSync(join(folder, name), 'utf8')).result)
    .filter(({ url }) => /\/dist\/[^/]+\.js$/.test(url) && !url.includes('/node_modules/'))
    .map(({ url }) => readFileSync(new URL(url), 'utf8'));
  expect(loaded.some((code) => code.includes('node_modules/got/'))).toBe(true);
  expect(loaded.some((code) => code.includes('node_modules/@opentelemetry/'))).toBe(false);
  expect(receiver.requests).toEqual([]);
});
