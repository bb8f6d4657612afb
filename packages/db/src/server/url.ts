import type { Options } from 'postgres';
import { DatabaseStartError } from '../errors.ts';
import { type Transport, transportsOf } from './tls.ts';

const CONNECT_SECONDS = 5;

/** What holds for each of Freshet's statements, unless the URL has a parameter of the same name. */
const LIMITS = {
  statement_timeout: '30s',
  // A frozen copy of Freshet loses its transaction, and so its locks, after this long.
  idle_in_transaction_session_timeout: '60s',
  // Compiling a plan takes longer than any of Freshet's queries.
  jit: 'off',
};

/** Parameters of libpq, or of hosts' ready-made URLs, that have nothing to act on here. A server would refuse them. */
const IGNORED = [
  'client_encoding',
  'gssdelegation',
  'gsslib',
  'keepalives_count',
  'keepalives_interval',
  'krbsrvname',
  'load_balance_hosts',
  'pgbouncer',
  'sslcompression',
  'sslsni',
  'supa',
  'tcp_user_timeout',
];

export interface ServerAddress {
  /** With only the parameters that the driver reads as libpq does, and settings for the server. */
  url: string;
  options: Options<Record<string, never>>;
  /** Tried in order. */
  transports: Transport[];
  limits: typeof LIMITS;
  /** The address to dial, when the host's name is only for its certificate. */
  hostAddress: string | undefined;
  passwordFile: string | undefined;
  sessionKind: string | undefined;
}

/** Reads DATABASE_URL, and the PG* variables that fill its gaps, as libpq does. */
export function readServerUrl(url: string, env: NodeJS.ProcessEnv): ServerAddress {
  const [, base, query] = /^(postgres(?:ql)?:\/\/[^?]*)(.*)$/s.exec(url) ?? [];
  if (!base) throw new DatabaseStartError('DATABASE_URL must look like postgres://user:password@host:5432/database.');
  const parameters = new URLSearchParams(query);

  /** Removes a parameter from the URL, and gives its value or else the variable's. */
  function take(name: string, variable = ''): string | undefined {
    const value = parameters.getAll(name).at(-1);
    parameters.delete(name);
    return value || env[variable] || undefined;
  }

  function takeSeconds(name: string, variable?: string): number | undefined {
    const value = take(name, variable);
    if (value === undefined) return undefined;
    if (!/^\d{1,6}$/.test(value)) throw new Error(`${name} must be a whole number of seconds`);
    return Number(value);
  }

  for (const name of IGNORED) take(name);
  if (take('gssencmode', 'PGGSSENCMODE') === 'require') throw new Error('gssencmode=require is not supported');
  if (take('service')) throw new Error('service files are not read, so the URL must name the server itself');
  const keepAlive = takeSeconds('keepalives_idle') || undefined;
  const fallbackName = take('fallback_application_name') ?? 'freshet';
  const serverOptions = take('options', 'PGOPTIONS');
  const limits = { ...LIMITS };
  for (const name of Object.keys(LIMITS) as (keyof typeof LIMITS)[]) limits[name] = take(name) ?? LIMITS[name];

  const address = {
    limits,
    transports: transportsOf(take, parameters.has('sslrootcert') || parameters.has('sslcert')),
    hostAddress: take('hostaddr', 'PGHOSTADDR'),
    passwordFile: take('passfile'),
    sessionKind: take('target_session_attrs', 'PGTARGETSESSIONATTRS'),
    options: {
      connect_timeout: takeSeconds('connect_timeout', 'PGCONNECT_TIMEOUT') ?? CONNECT_SECONDS,
      keep_alive: take('keepalives') === '0' ? 0 : keepAlive,
      // Poolers accept these, and set them on whichever of their connections serves ours.
      connection: {
        application_name: take('application_name', 'PGAPPNAME') ?? fallbackName,
        TimeZone: 'UTC',
        DateStyle: 'ISO, MDY',
        ...(serverOptions && { options: serverOptions }),
      },
    },
  };
  return { ...address, url: `${base}?${parameters}` };
}
