import { ConnectError } from '@connectrpc/connect';
import { errorFromJson } from '@connectrpc/connect/protocol-connect';
import { MB } from '@freshet/base/bytes';
import { detailOf, refusal } from '@freshet/base/errors';
import { ErrorReason } from '@freshet/proto';
import { expect, test } from 'vitest';
import { collect, FETCH_FEEDS, gate, PROTOCOLS, sampleServer, TOKENS } from './sample-server.ts';

const reasonOf = (call) => call.catch((error) => ErrorReason[detailOf(error)?.reason]);

function errorIn({ text }) {
  const error = errorFromJson(JSON.parse(text), undefined, new ConnectError(text));
  const { reason, field } = detailOf(error);
  return { code: JSON.parse(text).code, message: error.rawMessage, reason: ErrorReason[reason], field };
}

test.each(Object.keys(PROTOCOLS))("Connect's own errors and forwarded ones have a detail, in %s", async (protocol) => {
  const slowDown = refusal('PUBLISHER_RATE_LIMITED', 'Slow down.', { retryAfter: 60_000, publisherStatus: 429 });
  const behind = await sampleServer({ feeds: { fetchFeeds: () => Promise.reject(slowDown) } });
  const { feeds } = await sampleServer({ protocol, feeds: { fetchFeeds: () => behind.feeds.fetchFeeds({}) } });
  expect(await reasonOf(feeds.markRead({ query: 'x'.repeat(MB) }))).toBe('REQUEST_TOO_LARGE');
  expect(await reasonOf(collect(feeds.watchFeeds({ query: 'x'.repeat(MB) })))).toBe('REQUEST_TOO_LARGE');
  const badDeadline = { headers: { 'connect-timeout-ms': 'soon', 'grpc-timeout': 'soon' } };
  expect(await reasonOf(feeds.markRead({}, badDeadline))).toBe('INVALID_REQUEST');
  expect(await feeds.fetchFeeds({}).catch(detailOf)).toMatchObject({
    reason: ErrorReason.PUBLISHER_RATE_LIMITED,
    retryAfter: { seconds: 60n },
    publisherStatus: 429,
  });
});

test.each(Object.keys(PROTOCOLS))('a call ends at its deadline though its handler goes on, in %s', async (protocol) => {
  const finish = gate();
  async function* watchFeeds() {
    yield await finish;
  }
  const { feeds, metrics } = await sampleServer({ protocol, feeds: { fetchFeeds: () => finish, watchFeeds } });
  // As headers alone, so that only the server keeps the time.
  const deadline = { headers: { 'connect-timeout-ms': '200', 'grpc-timeout': '200m' } };
  const calls = [feeds.fetchFeeds({}, deadline), collect(feeds.watchFeeds({}, deadline))];
  expect(await Promise.all(calls.map(reasonOf))).toEqual(['DEADLINE', 'DEADLINE']);
  finish.open({});
  await expect.poll(() => metrics.metrics()).toContain('{method="FetchFeeds",code="deadline_exceeded"} 1');
});

test('JSON with an unknown or ill-typed field is refused, naming it, by POST and GET', async () => {
  const { request } = await sampleServer();
  const post = (path, body) => request(path, { method: 'POST', headers: { 'content-type': 'application/json' }, body });
  const get = (path, body) => request(`${path}?encoding=json&message=${encodeURIComponent(body)}`);
  const invalid = { code: 'invalid_argument', reason: 'INVALID_REQUEST' };
  for (const send of [post, get]) {
    expect(errorIn(await send(FETCH_FEEDS, '{"feedLinkId": "1"}'))).toEqual({
      ...invalid,
      message: 'freshet.v1.FetchFeedsRequest has no field "feedLinkId"',
      field: 'feedLinkId',
    });
    expect(errorIn(await send(FETCH_FEEDS, '{"pageSize": "many"}'))).toMatchObject({ ...invalid, field: 'page_size' });
    expect(errorIn(await send(FETCH_FEEDS, '{'))).toMatchObject(invalid);
    const nested = await send('/freshet.v1.CollectorService/PreviewFeed', '{"overrides": {"archived": true}}');
    expect(errorIn(nested)).toMatchObject({ ...invalid, field: 'archived' });
  }
  const headers = { 'content-type': 'application/connect+json' };
  const body = '\0\0\0\0\x0a{"from":1}';
  const { bytes } = await request('/freshet.v1.FeedsService/WatchFeeds', { method: 'POST', headers, body });
  expect(JSON.parse(bytes.subarray(5)).error.message).toContain('no field "from"');
});

test("malformed binary and base64 are the request's fault, and a refusal at the gate has its reason", async () => {
  const { request, logs } = await sampleServer();
  const headers = { 'content-type': 'application/proto' };
  for (const answer of [
    await request(FETCH_FEEDS, { method: 'POST', headers, body: Buffer.from([0xff]) }),
    await request(`${FETCH_FEEDS}?encoding=proto&base64=1&message=*`),
  ]) {
    expect(errorIn(answer)).toMatchObject({ code: 'invalid_argument', reason: 'INVALID_REQUEST' });
  }
  expect(logs).toEqual([]);
  const { feeds } = await sampleServer({ env: TOKENS });
  expect(await reasonOf(feeds.fetchFeeds({}))).toBe('UNAUTHENTICATED');
});
