import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { ConnectionOptions } from 'node:tls';

/** The driver's `ssl` option. `prefer` is TLS, unchecked, wherever the server offers it. */
export type Transport = false | 'prefer' | ConnectionOptions;

type Take = (parameter: string, variable?: string) => string | undefined;

const MODES = ['disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full'];
/** The driver's own `ssl` parameter takes these too. */
const ALIASES: Record<string, string> = { true: 'verify-full', false: 'disable' };

/** The ways to connect that libpq would try for these parameters, in its order. */
export function transportsOf(take: Take, urlNamesCertificate: boolean): Transport[] {
  const paths = {
    ca: take('sslrootcert', 'PGSSLROOTCERT'),
    crl: take('sslcrl', 'PGSSLCRL'),
    cert: take('sslcert', 'PGSSLCERT'),
    key: take('sslkey', 'PGSSLKEY'),
  };
  const options = {
    passphrase: take('sslpassword'),
    minVersion: take('ssl_min_protocol_version', 'PGSSLMINPROTOCOLVERSION'),
    maxVersion: take('ssl_max_protocol_version', 'PGSSLMAXPROTOCOLVERSION'),
  } as ConnectionOptions;
  const [inUrl, shortInUrl] = [take('sslmode'), take('ssl')];
  const given = inUrl ?? shortInUrl ?? take('sslmode', 'PGSSLMODE') ?? take('ssl', 'PGSSL');
  const named = given ?? (urlNamesCertificate ? 'require' : 'prefer');
  if (!MODES.includes(ALIASES[named] ?? named)) throw new Error(`sslmode must be one of ${MODES.join(', ')}`);
  const trustsSystem = paths.ca === 'system';
  const mode = ALIASES[named] ?? named;
  if (mode === 'disable' && !trustsSystem) return [false];

  const files = {
    ca: trustsSystem ? undefined : read(paths.ca, 'root.crt'),
    crl: read(paths.crl, 'root.crl'),
    cert: read(paths.cert, 'postgresql.crt'),
    key: read(paths.key, 'postgresql.key'),
  };
  const entries = Object.entries({ ...options, ...files }).filter(([, value]) => value !== undefined);
  const tls: ConnectionOptions = Object.fromEntries(entries);
  // Public authorities vouch for anyone's own name, so without a private one the name must be checked too.
  if (trustsSystem || mode === 'verify-full' || (mode === 'verify-ca' && !tls.ca)) return [tls];

  const secure = tls.ca ? { ...tls, checkServerIdentity: () => undefined } : { ...tls, rejectUnauthorized: false };
  if (mode === 'allow') return [false, secure];
  if (mode === 'prefer') return [entries.length > 0 ? secure : 'prefer', false];
  return [secure];
}

/** A file that is named must exist; libpq's default one need not. */
function read(path: string | undefined, defaultName: string): Buffer | undefined {
  const file = path ?? join(homedir(), '.postgresql', defaultName);
  return path || existsSync(file) ? readFileSync(file) : undefined;
}
