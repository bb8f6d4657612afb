import { HOUR, SECOND } from '@freshet/base/clock';
import { Role } from '@freshet/proto';
import { rss, startPublisher } from '@freshet/testkit';
import { exportJWK, exportSPKI, generateKeyPair, UnsecuredJWT } from 'jose';
import { expect, test } from 'vitest';
import { failureOf, startScene } from './scene.ts';

async function signingKey(kid, alg = 'ES256') {
  const { publicKey, privateKey } = await generateKeyPair(alg);
  return { header: { alg, kid }, publicKey, privateKey, jwk: { ...(await exportJWK(publicKey)), kid } };
}

/** Freshet with JWTs by JWKS alone, from an issuer at an address that feeds may not be fetched from. */
async function startWithIssuer(env = {}) {
  const issuer = await startPublisher();
  const scene = await startScene({
    FRESHET_ALLOW_NETWORKS: '',
    FRESHET_JWT_SECRET: '',
    FRESHET_JWT_JWKS_URL: `${issuer.origin}/jwks`,
    FRESHET_JWT_ISSUER: 'us',
    ...env,
  });
  return {
    ...scene,
    issuer,
    publish: (...keys) => issuer.serve('/jwks', { body: JSON.stringify({ keys: keys.map(({ jwk }) => jwk) }) }),
    signInWith: async ({ header, privateKey }, sub = 'ann') =>
      scene.whoIs(await scene.jwt({ sub, iss: 'us' }, header, privateKey)),
  };
}

test('a JWT acts as a member of the account that its sub names', async () => {
  const { whoIs, jwt, seconds } = await startScene({ FRESHET_JWT_ISSUER: 'us' });
  const token = await jwt({ iss: 'us', aud: ['other', 'reader'], nbf: seconds() + 10 });
  expect(await whoIs(token)).toMatchObject({ account: 'auth0|123', role: Role.MEMBER });
});

test('a JWT that fails any check is refused with the reason, and makes no account', async () => {
  const { whoIs, jwt, seconds, accountNames } = await startScene({ FRESHET_JWT_ISSUER: 'us' });
  const ours = (claims, ...signing) => jwt({ iss: 'us', ...claims }, ...signing);
  const { header, privateKey } = await signingKey('a');
  for (const [token, reason] of [
    [ours({ aud: 'other' }), '"aud"'],
    [ours({ aud: undefined }), '"aud"'],
    [ours({ iss: 'them' }), '"iss"'],
    [ours({ is_anonymous: true }), 'anonymous'],
    [ours({ exp: undefined }), '"exp"'],
    [ours({ exp: seconds() - 1 }), 'expired'],
    [ours({ nbf: seconds() + 600 }), '"nbf"'],
    [ours({ sub: undefined }), '"sub"'],
    [ours({ sub: 7 }), '"sub"'],
    [ours({ sub: '' }), '"sub"'],
    [ours({ sub: 'a\0b' }), '"sub"'],
    [ours({}, undefined, Buffer.from('another secret')), 'signature'],
    [ours({}, header, privateKey), '"alg"'],
    [new UnsecuredJWT({ sub: 'ann', aud: 'reader', iss: 'us', exp: seconds() + 60 }).encode(), '"alg"'],
    ['eyJ.not.one', 'not valid'],
  ]) {
    expect(await failureOf(whoIs(await token))).toMatch(new RegExp(`^Unauthenticated: .*${reason}`));
  }
  expect(await failureOf(whoIs(await ours({ sub: 'default' })))).toMatch(/^PermissionDenied/);
  expect(await accountNames()).toEqual(['default']);
});

test('a JWT is refused with the setting to change when JWTs are off', async () => {
  const { whoIs, jwt } = await startScene({ FRESHET_JWT_SECRET: '', FRESHET_JWT_AUDIENCE: '' });
  expect(await failureOf(whoIs(await jwt()))).toMatch(/^Unauthenticated.*FRESHET_JWT_JWKS_URL/);
});

test("the issuer's keys are fetched once, and again as soon as it rotates them", async () => {
  const { freshet, issuer, publish, signInWith } = await startWithIssuer();
  const [old, next] = [await signingKey('old', 'RS256'), await signingKey('next', 'EdDSA')];
  publish(old);
  for (const sub of ['ann', 'bob']) expect(await signInWith(old, sub)).toMatchObject({ account: sub });
  expect(issuer.requests).toHaveLength(1);

  publish(next);
  expect(await signInWith(next)).toMatchObject({ account: 'ann' });
  freshet.clock.advance(2 * SECOND);
  expect(await failureOf(signInWith(old))).toMatch(/^Unauthenticated/);
});

test('unknown keys cost the issuer one request a second at most', async () => {
  const { issuer, publish, signInWith } = await startWithIssuer();
  const [real, forged] = [await signingKey('real'), await signingKey('forged')];
  publish(real);
  await signInWith(real);
  const startedAt = Date.now();
  const failures = await Promise.all(Array.from({ length: 20 }, (_, i) => failureOf(signInWith(forged, `${i}`))));
  expect(failures).toEqual(Array(20).fill(expect.stringMatching(/^Unauthenticated/)));
  expect(issuer.requests.length - 1).toBeLessThanOrEqual(Math.ceil((Date.now() - startedAt) / SECOND));
});

test("the issuer's public key cannot be used as a secret", async () => {
  const { publish, whoIs, jwt } = await startWithIssuer();
  const key = await signingKey('a');
  publish(key);
  const forged = await jwt({}, { alg: 'HS256', kid: 'a' }, Buffer.from(await exportSPKI(key.publicKey)));
  expect(await failureOf(whoIs(forged))).toMatch(/^Unauthenticated.*"alg"/);
});

test('an outage of the issuer is unavailable, and known keys work through it', async () => {
  const { freshet, issuer, publish, signInWith } = await startWithIssuer();
  const key = await signingKey('a');
  const location = issuer.serve('/elsewhere', { body: JSON.stringify({ keys: [key.jwk] }) });
  const redirect = { status: 302, headers: { location } };
  for (const fault of [{ status: 503 }, redirect, { body: '<html>' }, { body: '{}' }, (request) => request.destroy()]) {
    issuer.serve('/jwks', fault);
    expect(await failureOf(signInWith(key))).toMatch(/^Unavailable/);
    freshet.clock.advance(SECOND);
  }
  expect(freshet.logs.filter(({ msg }) => msg.includes('FRESHET_JWT_JWKS_URL'))).toHaveLength(1);
  publish(key);
  await signInWith(key);
  issuer.serve('/jwks', { status: 503 });
  expect(await signInWith(key, 'bob')).toMatchObject({ account: 'bob' });
});

test('the last good keys stand in for hours, and a new key is unavailable meanwhile', async () => {
  const { freshet, issuer, publish, signInWith } = await startWithIssuer();
  const [key, next] = [await signingKey('a'), await signingKey('next')];
  publish(key);
  await signInWith(key);
  issuer.serve('/jwks', { status: 503 });
  freshet.clock.advance(11 * HOUR);
  expect(await failureOf(signInWith(next))).toMatch(/^Unavailable/);
  expect(await signInWith(key, 'bob')).toMatchObject({ account: 'bob' });
  freshet.clock.advance(HOUR);
  expect(await failureOf(signInWith(key))).toMatch(/^Unavailable/);

  publish(next);
  freshet.clock.advance(HOUR);
  expect(await failureOf(signInWith(key))).toMatch(/^Unauthenticated/);
});

test("the issuer's keys are not fetched through the outbound proxy", async () => {
  const proxy = await startPublisher();
  const { publish, signInWith } = await startWithIssuer({ FRESHET_OUTBOUND_PROXY: proxy.origin });
  const key = await signingKey('a');
  publish(key);
  expect(await signInWith(key)).toMatchObject({ account: 'ann' });
});

test('another claim may name the app, and further claims may be required', async () => {
  const { whoIs, jwt } = await startScene({
    FRESHET_JWT_AUDIENCE_CLAIM: 'azp',
    FRESHET_JWT_CLAIMS: 'tid=a, tid=b, roles=reader, is_anonymous=true, is_anonymous=false',
  });
  const fitting = { aud: undefined, azp: 'reader', tid: 'a', roles: ['editor', 'reader'], is_anonymous: false };
  const signIn = async (claims) => whoIs(await jwt({ ...fitting, ...claims }));
  for (const claims of [{}, { aud: 'account' }, { tid: 'b' }, { is_anonymous: true }]) {
    expect(await signIn(claims)).toMatchObject({ role: Role.MEMBER });
  }
  for (const claims of [{ azp: 'other', aud: 'reader' }, { azp: undefined }, { tid: 'c' }, { roles: ['editor'] }]) {
    expect(await failureOf(signIn(claims))).toMatch(new RegExp(`^Unauthenticated: .*"${Object.keys(claims)[0]}"`));
  }
});

test('with only a JWT a person subscribes and saves, their other tab hears of it, and nobody else sees a thing', async () => {
  const { as, jwt } = await startScene();
  const url = (await startPublisher()).serve('/feed', rss([{ title: 'First', guid: '1' }]));
  const [ann, bob] = [as(await jwt({ sub: 'ann' })), as(await jwt({ sub: 'bob' }))];
  await ann.collector.addFeedLink({ url, channels: ['Tech'] });
  const { items, watchCursor } = await ann.feeds.fetchFeeds({ read: false, refresh: true });
  await ann.feeds.updateItems({ itemIds: [items[0].id], read: true, saved: true });

  const otherTab = ann.feeds.watchFeeds({ cursor: watchCursor })[Symbol.asyncIterator]();
  let updatedItems = [];
  while (updatedItems.length === 0) ({ updatedItems } = (await otherTab.next()).value);
  expect(updatedItems).toMatchObject([{ title: 'First', read: true, saved: true }]);
  expect((await bob.feeds.fetchFeeds({})).items).toEqual([]);
});
