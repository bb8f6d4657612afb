import { Code } from '@connectrpc/connect';
import { clientsOf, startFreshet } from '@freshet/testkit';
import { SignJWT } from 'jose';

export const ADMIN = 'admin-secret';
export const READ = 'read-secret';
export const SECRET = 'a secret of at least thirty-two characters';

export const failureOf = (call) =>
  call.then(
    () => 'no failure',
    (error) => `${Code[error.code]}: ${error.rawMessage}`,
  );

/** Freshet with both tokens, and JWTs signed by SECRET. */
export async function startScene(env = {}, options = undefined) {
  const tokens = { FRESHET_ADMIN_TOKEN: ADMIN, FRESHET_READ_TOKEN: READ };
  const jwts = { FRESHET_JWT_SECRET: SECRET, FRESHET_JWT_AUDIENCE: 'reader' };
  const freshet = await startFreshet({ ...tokens, ...jwts, ...env }, options);
  const as = (token, account) => clientsOf(freshet.url, token, account);
  const seconds = () => Math.floor(freshet.clock.now() / 1000);
  return {
    freshet,
    as,
    seconds,
    whoIs: (token, account) => as(token, account).accounts.getCaller({}),
    keyOf: (account, request = {}) => as(ADMIN, account).accounts.createApiKey(request),
    jwt: (claims = {}, header = { alg: 'HS256' }, key = Buffer.from(SECRET)) =>
      new SignJWT({ sub: 'auth0|123', aud: 'reader', exp: seconds() + 3600, ...claims })
        .setProtectedHeader(header)
        .sign(key),
    accountNames: async () => (await freshet.accounts.listAccounts({})).accounts.map(({ name }) => name),
  };
}
