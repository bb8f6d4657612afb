import { codeOf } from '@freshet/base/errors';
import type { Options, Sql } from 'postgres';
import { DatabaseStartError, reasonOf } from '../errors.ts';
import { type Pool, readServerUrl, type ServerAddress } from './url.ts';

/** A server that has answered, and what it turned out to be. */
export interface Server {
  /** Whether something like PgBouncer is in between, so that a connection of ours may not be one session. */
  isBehindPooler: boolean;
  defaultIsolation: string;
  limits: ServerAddress['limits'];
  /** 0 for no limit. */
  statementSeconds: number;
  createPool(options: Options<Record<string, never>>): Pool;
}

/** The first that lets a column choose its compression, as the first migration does. */
const OLDEST_VERSION = 14;

/** SQL_ASCII stores whatever bytes it is given; any other encoding would refuse some feed's text. */
const USABLE_ENCODINGS = ['UTF8', 'SQL_ASCII'];

/** Failures that the other of TLS and cleartext would only repeat. */
const FINAL_CODES = ['CONNECT_TIMEOUT', 'ECONNREFUSED', '28P01', '3D000'];
/** The server has no TLS, or no rule for this kind of connection. */
const WRONG_TRANSPORT_CODES = ['SSL_NOT_SUPPORTED', '28000'];

/** Finds the way in to the server at `url`. `sessionKind` is the `target_session_attrs` for a URL that has none. */
export async function reachServer(url: string, sessionKind: 'read-write' | 'any'): Promise<Server> {
  const { sslModes, limits, createPool } = explainingUrl(() => readServerUrl(url, sessionKind));
  const failures: DatabaseStartError[] = [];
  for (const sslMode of sslModes) {
    const { client } = explainingUrl(() => createPool(sslMode, { max: 1, prepare: false }));
    try {
      const facts = await inspect(client, limits);
      // A pooler may hand each transaction to another session, where statements were not prepared.
      const pooled = facts.isBehindPooler && { prepare: false, max_pipeline: 1 };
      return { ...facts, createPool: (options) => createPool(sslMode, { ...options, ...pooled }) };
    } catch (error) {
      if (error instanceof DatabaseStartError) throw error;
      failures.push(new DatabaseStartError(explainRefusal(client, error), { cause: error }));
      if (FINAL_CODES.includes(codeOf(error) ?? '')) break;
    } finally {
      await client.end({ timeout: 0 });
    }
  }
  throw failures.find(({ cause }) => !WRONG_TRANSPORT_CODES.includes(codeOf(cause) ?? '')) ?? failures.at(-1);
}

function explainingUrl<T>(read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (error instanceof DatabaseStartError) throw error;
    throw new DatabaseStartError(`DATABASE_URL cannot be used: ${reasonOf(error)}.`);
  }
}

async function inspect(client: Sql, limits: Server['limits']): Promise<Omit<Server, 'createPool'>> {
  const result = await client<[{ pid: number; version: number; encoding: string; isolation: string; seconds: number }]>`
    select pg_backend_pid() as pid, current_setting('server_version_num')::int / 10000 as version,
      current_setting('server_encoding') as encoding,
      current_setting('default_transaction_isolation') as isolation,
      extract(epoch from set_config('statement_timeout', ${limits.statement_timeout}, true)::interval)::float8 as seconds`;
  const [{ pid, version, encoding, isolation, seconds }] = result;
  if (version < OLDEST_VERSION) {
    throw new DatabaseStartError(`The server is PostgreSQL ${version}, and Freshet needs ${OLDEST_VERSION} or later.`);
  }
  if (!USABLE_ENCODINGS.includes(encoding)) {
    throw new DatabaseStartError(
      `The database "${client.options.database}" is encoded in ${encoding}; create it with ENCODING 'UTF8'.`,
    );
  }
  // A pooler greets its clients with a process id of its own making.
  return { isBehindPooler: result.state.pid !== pid, defaultIsolation: isolation, limits, statementSeconds: seconds };
}

function explainRefusal({ options }: Sql, error: unknown): string {
  const address = options.path || options.host.map((host, index) => `${host}:${options.port[index]}`).join(', ');
  const server = `PostgreSQL at ${address}`;
  switch (codeOf(error)) {
    case 'ECONNREFUSED':
    case 'ENOENT':
      return `Cannot reach ${server}: nothing is listening there; start the server or correct DATABASE_URL.`;
    case 'ENOTFOUND':
    case 'EAI_AGAIN':
      return `Cannot reach ${server}: the host name does not resolve; check DATABASE_URL.`;
    case 'CONNECT_TIMEOUT':
      return `Cannot reach ${server}: no answer within ${options.connect_timeout}s; check DATABASE_URL.`;
    case 'CONNECTION_CLOSED':
      return `Cannot reach ${server}: it closed the connection without answering; check DATABASE_URL.`;
    case 'CONNECTION_DESTROYED':
      return `${server} is not ${options.target_session_attrs}; point DATABASE_URL at a server that is.`;
    case 'SSL_NOT_SUPPORTED':
      return `${server} does not offer TLS, which sslmode asks for; turn it on there or correct DATABASE_URL.`;
    case 'DEPTH_ZERO_SELF_SIGNED_CERT':
    case 'SELF_SIGNED_CERT_IN_CHAIN':
    case 'UNABLE_TO_GET_ISSUER_CERT_LOCALLY':
    case 'UNABLE_TO_VERIFY_LEAF_SIGNATURE':
      return `The certificate of ${server} is not trusted; name its authority's file in sslrootcert or PGSSLROOTCERT.`;
    case '28P01':
      return `${server} refused the password of user "${options.user}"; check DATABASE_URL.`;
    case '3D000':
      return `${server} has no database "${options.database}"; create it or correct DATABASE_URL.`;
    default:
      return `Cannot connect to ${server}: ${reasonOf(error)}.`;
  }
}
