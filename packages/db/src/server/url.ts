import { existsSync, readFileSync } from 'node:fs';
import { connect, type Socket } from 'node:net';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Duplex } from 'node:stream';
import postgres, { type Options, type Sql } from 'postgres';
import { driverOptions } from '../client.ts';
import { DatabaseStartError } from '../errors.ts';

// The driver reads the URL: hosts, credentials, certificates and TLS modes. Here is only what libpq has besides.

/** What holds for each of Freshet's statements, unless the URL has a parameter of the same name. */
const LIMITS = {
  statement_timeout: '30s',
  // A frozen copy of Freshet loses its transaction, and so its locks, after this long.
  idle_in_transaction_session_timeout: '60s',
  // Compiling a plan takes longer than any of Freshet's queries.
  jit: 'off',
};

/** Parameters of libpq, or of hosts' ready-made URLs, that have nothing to act on here. A server would refuse them. */
const IGNORED =
  /^(client_encoding|gss.*|keepalives_(count|interval)|krbsrvname|load_balance_hosts|pgbouncer|sslcompression|sslsni|supa|tcp_user_timeout)$/;

/** For each sslmode, the driver's modes to try in order. The driver's own `ssl` parameter takes the last two. */
const SSL_MODES: Record<string, string[]> = {
  disable: ['disable'],
  allow: ['disable', 'require'],
  prefer: ['prefer', 'disable'],
  require: ['require'],
  'verify-ca': ['verify-ca'],
  'verify-full': ['verify-full'],
  true: ['verify-full'],
  false: ['disable'],
};

export interface Pool {
  client: Sql;
  /** The driver has no way to drop its connections and carry on, so their sockets are made here. */
  sockets: Set<Socket>;
  /** Each new connection waits for it, and fails if it does. */
  beforeConnecting?(): Promise<void>;
}

export interface ServerAddress {
  limits: typeof LIMITS;
  sslModes: string[];
  createPool(sslMode: string, options: Options<Record<string, never>>): Pool;
}

const withoutGaps = <Value>(record: Record<string, Value | undefined>) =>
  Object.fromEntries(Object.entries(record).filter(([, value]) => value !== undefined)) as Record<string, Value>;

/** Reads DATABASE_URL, and the PG* variables and the files that fill its gaps. */
export function readServerUrl(url: string, usualSessionKind: string): ServerAddress {
  const [, base, query] = /^(postgres(?:ql)?:\/\/[^?]*)(.*)$/s.exec(url) ?? [];
  if (!base) throw new DatabaseStartError('DATABASE_URL must look like postgres://user:password@host:5432/database.');
  // The driver would take the start of such a password for a host or a port, and name it in its error.
  if (/\/\/[^/@]*:[^/@]*\/.*@/.test(base) || /^\?[^=]*@/.test(query ?? '')) {
    throw new DatabaseStartError(
      'DATABASE_URL has / or ? in its password: write them as %2F and %3F, or use PGPASSWORD.',
    );
  }
  const parameters = new Map(new URLSearchParams(query));

  /** Removes a parameter from the URL, and gives its value or else the variable's. */
  function take(name: string, variable = `PG${name.replaceAll('_', '').toUpperCase()}`): string | undefined {
    const value = parameters.get(name);
    parameters.delete(name);
    return value || process.env[variable] || undefined;
  }

  function takeSeconds(name: string, variable?: string): number | undefined {
    const value = take(name, variable);
    if (value && !/^\d{1,6}$/.test(value)) throw new Error(`${name} must be a whole number of seconds`);
    return value ? Number(value) : undefined;
  }

  function takeFile(name: string, usualName: string): string | undefined {
    const usual = join(homedir(), '.postgresql', usualName);
    return take(name) ?? (existsSync(usual) ? usual : undefined);
  }

  if (take('gssencmode') === 'require') throw new Error('gssencmode=require is not supported');
  if (take('service', '')) throw new Error('service files are not read, so the URL must name the server itself');
  const usualMode = parameters.has('sslrootcert') || parameters.has('sslcert') ? 'require' : 'prefer';
  const shortMode = take('ssl', '');
  const sslMode = take('sslmode', shortMode ? '' : undefined) ?? shortMode ?? take('ssl') ?? usualMode;
  const sslModes = Object.hasOwn(SSL_MODES, sslMode) && SSL_MODES[sslMode];
  if (!sslModes) throw new Error(`sslmode must be one of ${Object.keys(SSL_MODES).slice(0, -2).join(', ')}`);
  const files = withoutGaps({
    sslrootcert: takeFile('sslrootcert', 'root.crt'),
    sslcert: takeFile('sslcert', 'postgresql.crt'),
    sslkey: takeFile('sslkey', 'postgresql.key'),
  });
  const revocations = takeFile('sslcrl', 'root.crl');
  const moreTls = withoutGaps<unknown>({
    crl: revocations && readFileSync(revocations),
    passphrase: take('sslpassword'),
    minVersion: take('ssl_min_protocol_version'),
    maxVersion: take('ssl_max_protocol_version'),
  });
  const [hostAddress, passfile] = [take('hostaddr'), take('passfile')];
  const sessionKind = take('target_session_attrs') ?? usualSessionKind;
  const [keepAlive, fallbackName] = [takeSeconds('keepalives_idle') || undefined, take('fallback_application_name')];
  const given = {
    connect_timeout: takeSeconds('connect_timeout', 'PGCONNECT_TIMEOUT') ?? 5,
    keep_alive: take('keepalives') === '0' ? 0 : keepAlive,
  };
  // Poolers accept these, and set them on whichever of their connections serves ours.
  const connection = withoutGaps({
    application_name: take('application_name', 'PGAPPNAME') ?? fallbackName ?? 'freshet',
    TimeZone: 'UTC',
    DateStyle: 'ISO, MDY',
    options: take('options'),
  });
  const limits = { ...LIMITS };
  for (const name of Object.keys(LIMITS) as (keyof typeof LIMITS)[]) limits[name] = take(name, '') ?? LIMITS[name];
  const others = Object.fromEntries([...parameters].filter(([name]) => !IGNORED.test(name)));

  function createPool(mode: string, options: Options<Record<string, never>>): Pool {
    // Public authorities vouch for anyone's own name, so without a private one the name must be checked too.
    const sslmode = mode === 'verify-ca' && !files.sslrootcert ? 'verify-full' : mode;
    const needsFiles = sslmode !== 'disable' || files.sslrootcert === 'system';
    const client = postgres(`${base}?${new URLSearchParams({ ...others, ...(needsFiles && files), sslmode })}`, {
      ...driverOptions,
      ...given,
      ...options,
      connection: { ...connection, ...options.connection },
      target_session_attrs: (sessionKind === 'any' ? 'read-write' : sessionKind) as 'read-write',
      async socket({ path }: { path: string | false }, host: string, port: number): Promise<Duplex> {
        await pool.beforeConnecting?.();
        const socket = path ? connect(path) : connect({ host: hostAddress ?? host, port, noDelay: true });
        pool.sockets.add(socket);
        return socket.once('close', () => pool.sockets.delete(socket));
      },
    });
    // The driver can act on these, but does not take them from its caller. Like libpq, it uses no TLS on a Unix socket.
    const { ssl, path } = client.options;
    if (ssl && Object.keys(moreTls).length > 0) {
      const tls = typeof ssl === 'object' ? ssl : { rejectUnauthorized: ssl === 'verify-full' };
      Object.assign(client.options, { ssl: { ...tls, ...moreTls } });
    }
    if (sessionKind === 'any') Object.assign(client.options, { target_session_attrs: undefined });
    if (passfile) Object.assign(client.options, { passfile });
    if (path) Object.assign(client.options, { ssl: false });
    const pool: Pool = { client, sockets: new Set() };
    return pool;
  }

  return { limits, sslModes, createPool };
}
