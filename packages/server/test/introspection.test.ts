import { execFile } from 'node:child_process';
import { resolve } from 'node:path';
import { promisify } from 'node:util';
import { Code, createClient } from '@connectrpc/connect';
import { expect, test } from 'vitest';
import { Health, HealthCheckResponse_ServingStatus as Status } from '../src/gen/grpc/health/v1/health_pb.ts';
import { ServerReflection } from '../src/gen/grpc/reflection/v1/reflection_pb.ts';
import { READINESS_TIMEOUT } from '../src/limits.ts';
import { bearer, collect, FETCH_FEEDS, gate, manualClock, sampleServer, TOKENS } from './sample-server.ts';

const BUF = resolve(import.meta.dirname, '../../../node_modules/.bin/buf');

test.each(['grpc-v1', 'grpc-v1alpha'])('buf curl needs no schema, with reflection %s', async (version) => {
  const { url } = await sampleServer({ feeds: { fetchFeeds: ({ maxAge }) => ({ watchCursor: `${maxAge.seconds}` }) } });
  const flags = ['--http2-prior-knowledge', '--reflect-protocol', version, '--data', '{"maxAge": "90s"}'];
  const { stdout } = await promisify(execFile)(BUF, ['curl', ...flags, url + FETCH_FEEDS]);
  expect(JSON.parse(stdout)).toEqual({ watchCursor: '90' });
});

test('reflection needs a token, lists services, and finds files by name and by symbol', async () => {
  const { transport } = await sampleServer({ protocol: 'gRPC', env: TOKENS });
  async function* questions() {
    yield { messageRequest: { case: 'listServices', value: '' } };
    yield { messageRequest: { case: 'fileByFilename', value: 'google/protobuf/timestamp.proto' } };
    yield { messageRequest: { case: 'fileContainingSymbol', value: 'freshet.v1.FeedsService.WatchFeeds' } };
    yield { messageRequest: { case: 'fileContainingSymbol', value: 'freshet.v1.Missing' } };
  }
  const ask = (token) =>
    collect(createClient(ServerReflection, transport).serverReflectionInfo(questions(), bearer(token)));
  await expect(ask(undefined)).rejects.toMatchObject({ code: Code.Unauthenticated });
  const [list, byName, bySymbol, missing] = (await ask('read-secret')).map((answer) => answer.messageResponse.value);
  expect(list.service.map(({ name }) => name)).toEqual(
    expect.arrayContaining(['freshet.v1.FeedsService', Health.typeName]),
  );
  expect(byName.fileDescriptorProto).toHaveLength(1);
  expect(Buffer.from(bySymbol.fileDescriptorProto[0]).toString()).toContain('freshet/v1/feeds_service.proto');
  expect(missing.errorCode).toBe(Code.NotFound);
});

test('readiness follows the service in /readyz and grpc.health, while /healthz stays up', async () => {
  const clock = manualClock();
  let ready = true;
  const isReady = async () => ready || Promise.reject(new Error('down'));
  const { request, transport } = await sampleServer({ protocol: 'gRPC', clock, isReady });
  const health = createClient(Health, transport);
  const changes = health.watch({})[Symbol.asyncIterator]();
  expect((await changes.next()).value.status).toBe(Status.SERVING);
  expect(await request('/readyz')).toMatchObject({ status: 200 });
  await expect(health.check({ service: 'missing' })).rejects.toMatchObject({ code: Code.NotFound });

  ready = false;
  clock.advance(5000);
  expect((await changes.next()).value.status).toBe(Status.NOT_SERVING);
  expect(await health.check({ service: 'freshet.v1.FeedsService' })).toMatchObject({ status: Status.NOT_SERVING });
  expect((await health.list({})).statuses['']).toMatchObject({ status: Status.NOT_SERVING });
  expect(await request('/readyz')).toMatchObject({ status: 503 });
  expect(await request('/healthz')).toMatchObject({ status: 200 });
});

test('a readiness probe that hangs counts as not ready', async () => {
  const [clock, asked] = [manualClock(), gate()];
  const isReady = () => {
    asked.open();
    return gate();
  };
  const { request } = await sampleServer({ clock, isReady });
  const answer = request('/readyz');
  await asked;
  clock.advance(READINESS_TIMEOUT);
  expect(await answer).toMatchObject({ status: 503 });
});

test('metrics cover RPCs and the process', async () => {
  const { feeds, request } = await sampleServer();
  await feeds.fetchFeeds({});
  const { text } = await request('/metrics');
  expect(text).toContain('freshet_rpc_total{method="FetchFeeds",code="ok"} 1');
  expect(text).toContain('freshet_rpc_duration_seconds_count{method="FetchFeeds"} 1');
  expect(text).toContain('process_resident_memory_bytes');
});
