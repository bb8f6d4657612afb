import { expect, test } from 'vitest';
import { DAY, HOUR, MINUTE } from '../clock.ts';
import { dialableUrl, readSettings, SettingsError, VERSION } from './settings.ts';

test('unset and empty variables take their defaults', () => {
  expect(readSettings({ FRESHET_PORT: '', FRESHET_ADMIN_TOKEN: ' ', DATABASE_URL: '' })).toMatchObject({
    databaseUrl: undefined,
    adminToken: undefined,
    host: '127.0.0.1',
    port: 8080,
    corsOrigins: [],
    userAgent: `Freshet/${VERSION} (feed reader)`,
    itemCutoff: 48 * HOUR,
    retention: 7 * DAY,
    pollInterval: 30 * MINUTE,
    ogpMaxSize: 512_000,
    imageCacheSize: 2 ** 30,
  });
});

test.each([
  ['DATABASE_URL', 'postgres://a,b/news', { databaseUrl: 'postgres://a,b/news' }],
  ['FRESHET_PORT', '0', { port: 0 }],
  ['FRESHET_PORT', 'tcp://10.96.0.7:80', { port: 8080 }],
  ['FRESHET_COLLECTOR_PORT', 'tcp://[fd00::7]:80', { collectorPort: 8081 }],
  ['FRESHET_HOST', '[::1]', { host: '::1' }],
  ['FRESHET_FEED_TIMEOUT', '250ms', { feedTimeout: 250 }],
  ['FRESHET_POLL_INTERVAL', '1.5h', { pollInterval: 90 * MINUTE }],
  ['FRESHET_POLL_INTERVAL', 'off', { pollInterval: Infinity }],
  ['FRESHET_HOST_RATE_ON_DEMAND', '0.5', { hostRateOnDemand: 0.5 }],
  ['FRESHET_FEED_MAX_SIZE', '1.5kb', { feedMaxSize: 1536 }],
  ['FRESHET_PUBLIC_URL', 'http://localhost:9000/news/', { publicUrl: 'http://localhost:9000/news' }],
  [
    'FRESHET_CORS_ORIGINS',
    'https://A.example:443/, http://b:81,',
    { corsOrigins: ['https://a.example', 'http://b:81'] },
  ],
  ['FRESHET_ALLOW_NETWORKS', '10.0.0.0/8,127.0.0.1,::1', { allowNetworks: ['10.0.0.0/8', '127.0.0.1/32', '::1/128'] }],
])('%s takes %s', (variable, text, expected) => {
  expect(readSettings({ [variable]: text })).toMatchObject(expected);
});

test.each([
  ['FRESHET_PORT', '65536'],
  ['FRESHET_HOST', 'localhost:80'],
  ['FRESHET_POLL_INTERVAL', '30'],
  ['FRESHET_POLL_INTERVAL', '0s'],
  ['FRESHET_FEED_TIMEOUT', 'off'],
  ['FRESHET_ITEM_MAX_COUNT', '1.5'],
  ['FRESHET_HOST_RATE_COLLECT', '0'],
  ['FRESHET_IMAGE_MAX_SIZE', '5 parsecs'],
  ['FRESHET_ENRICH', 'yes'],
  ['FRESHET_USER_AGENT', 'two\nlines'],
  ['FRESHET_COLLECTOR_URL', 'localhost:8081'],
  ['FRESHET_CORS_ORIGINS', '*'],
  ['FRESHET_CORS_ORIGINS', 'https://a.example/app'],
  ['FRESHET_ALLOW_NETWORKS', '10.0.0.0/33'],
  ['FRESHET_ALLOW_NETWORKS', '10/8'],
])('%s refuses %j by name', (variable, text) => {
  expect(() => readSettings({ [variable]: text })).toThrow(`${variable} must be `);
});

test.each([
  [{ FRESHET_ITEM_CUTOFF: '8d' }, /FRESHET_ITEM_CUTOFF \(8d\).*FRESHET_RETENTION \(7d\)/],
  [{ FRESHET_ITEM_CUTOFF: 'off' }, /FRESHET_ITEM_CUTOFF \(off\).*FRESHET_RETENTION/],
  [{ FRESHET_HOST: '0.0.0.0' }, /FRESHET_HOST.*FRESHET_ADMIN_TOKEN/],
  [{ FRESHET_PUBLIC_URL: 'https://feeds.example' }, /FRESHET_PUBLIC_URL.*FRESHET_ADMIN_TOKEN/],
  [{ FRESHET_READ_TOKEN: 'hunter2' }, /FRESHET_READ_TOKEN needs FRESHET_ADMIN_TOKEN/],
  [{ FRESHET_READ_TOKEN: 'hunter2', FRESHET_ADMIN_TOKEN: 'hunter2' }, /must differ/],
  [{ FRESHET_ADMIN_TOKEN: 'hunter2 hunter2' }, /FRESHET_ADMIN_TOKEN/],
  [{ FRESHET_PREVIOUS_ADMIN_TOKEN: 'hunter2' }, /FRESHET_PREVIOUS_ADMIN_TOKEN needs FRESHET_ADMIN_TOKEN/],
  [{ FRESHET_PREVIOUS_READ_TOKEN: 'hunter2', FRESHET_ADMIN_TOKEN: 'hunter2' }, /PREVIOUS_READ_TOKEN must differ/],
  [{ FRESHET_JWT_SECRET: 'hunter2' }, /FRESHET_JWT_SECRET must be at least 32/],
  [{ FRESHET_JWT_SECRET: 'hunter2'.repeat(5) }, /FRESHET_JWT_SECRET needs FRESHET_JWT_AUDIENCE/],
  [{ FRESHET_JWT_SECRET: 'hunter2'.repeat(5), FRESHET_JWT_AUDIENCE: 'app' }, /needs FRESHET_ADMIN_TOKEN/],
  [{ FRESHET_JWT_JWKS_URL: 'https://id.test/keys', FRESHET_JWT_AUDIENCE: 'app' }, /JWKS_URL needs FRESHET_JWT_ISSUER/],
  [{ FRESHET_JWT_CLAIMS: 'tid' }, /FRESHET_JWT_CLAIMS must be .*a claim and its value/],
  [{ FRESHET_JWT_CLAIMS: 'tid=7' }, /FRESHET_JWT_CLAIMS needs FRESHET_JWT_JWKS_URL/],
  [{ FRESHET_JWT_AUDIENCE_CLAIM: 'sub' }, /FRESHET_JWT_AUDIENCE_CLAIM must be one of aud, azp, client_id/],
  [{ FRESHET_JWT_ISSUER: 'me' }, /FRESHET_JWT_ISSUER needs FRESHET_JWT_JWKS_URL or FRESHET_JWT_SECRET/],
  [{ DATABASE_URL: 'mysql://me:hunter2@db' }, /^DATABASE_URL/],
  [{ FRESHET_COLLECTOR_URL: 'http://me:hunter2@localhost' }, /FRESHET_COLLECTOR_URL/],
])('%j is refused without quoting a secret', (env, message) => {
  expect(() => readSettings(env)).toThrow(SettingsError);
  expect(() => readSettings(env)).toThrow(message);
  expect(() => readSettings(env)).not.toThrow('hunter2');
});

test('an archive, and a public server with an admin token, are allowed', () => {
  const archive = { FRESHET_ITEM_CUTOFF: 'off', FRESHET_RETENTION: 'off' };
  const exposed = { FRESHET_HOST: '0.0.0.0', FRESHET_PUBLIC_URL: 'https://feeds.example', FRESHET_ADMIN_TOKEN: 'a' };
  expect(readSettings({ ...archive, ...exposed })).toMatchObject({ itemCutoff: Infinity, host: '0.0.0.0' });
});

test.each([
  ['0.0.0.0', 'http://127.0.0.1:8080'],
  ['::', 'http://127.0.0.1:8080'],
  ['::1', 'http://[::1]:8080'],
  ['localhost', 'http://localhost:8080'],
])('a service bound to %s is dialled at %s', (host, url) => {
  expect(dialableUrl(host, 8080)).toBe(url);
});
