import postgres, { type Options, type Sql } from 'postgres';
import { CLOSE_SECONDS, type Client, driverOptions } from './client.ts';
import { codeOf, DatabaseStartError, reasonOf } from './errors.ts';
import { type MigrateOptions, migrate } from './migrate.ts';

const CONNECT_SECONDS = 5;
/** How long a query or transaction may wait for a free connection. */
const QUEUE_SECONDS = 15;
const STATEMENT_SECONDS = 30;
/** A frozen copy of Freshet loses its transaction, and so its locks, after this long. */
const IDLE_TRANSACTION_SECONDS = 60;

/** SQL_ASCII stores whatever bytes it is given; any other encoding would refuse some feed's text. */
const USABLE_ENCODINGS = ['UTF8', 'SQL_ASCII'];

/** Connects to a PostgreSQL server. Parameters in the URL override the server-side limits set here. */
export async function openServer(url: string, options: MigrateOptions & { poolSize: number }): Promise<Client> {
  // Migrations get a connection of their own, with no limit on statements: building an index can take minutes.
  const migrator = connect(url, { max: 1 });
  try {
    await checkServer(migrator);
    await migrate(migrator, options);
  } finally {
    await migrator.end({ timeout: 0 });
  }

  const client = connect(url, {
    max: options.poolSize,
    queue_timeout: QUEUE_SECONDS,
    // For a server that has stopped answering, and so cannot enforce statement_timeout.
    query_timeout: STATEMENT_SECONDS + 1,
    connection: {
      statement_timeout: STATEMENT_SECONDS * 1000,
      idle_in_transaction_session_timeout: IDLE_TRANSACTION_SECONDS * 1000,
      // Compiling a plan takes longer than any of Freshet's queries.
      jit: 'off',
    },
  });
  return { client, close: () => client.end({ timeout: CLOSE_SECONDS }) };
}

function connect(url: string, options: Options<Record<string, never>>): Sql {
  if (!/^postgres(ql)?:\/\//.test(url)) {
    throw new DatabaseStartError('DATABASE_URL must look like postgres://user:password@host:5432/database.');
  }
  try {
    return postgres(url, {
      ...driverOptions,
      connect_timeout: CONNECT_SECONDS,
      ...options,
      connection: { application_name: 'freshet', TimeZone: 'UTC', ...options.connection },
    });
  } catch (error) {
    throw new DatabaseStartError(`DATABASE_URL cannot be used: ${reasonOf(error)}.`);
  }
}

async function checkServer(client: Sql): Promise<void> {
  const [row] = await client<{ server_encoding: string }[]>`show server_encoding`.catch((error: unknown) => {
    throw new DatabaseStartError(explainRefusal(client, error), { cause: error });
  });
  if (row && !USABLE_ENCODINGS.includes(row.server_encoding)) {
    throw new DatabaseStartError(
      `The database "${client.options.database}" is encoded in ${row.server_encoding}; create it with ENCODING 'UTF8'.`,
    );
  }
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
      return `Cannot reach ${server}: no answer within ${CONNECT_SECONDS}s; check DATABASE_URL.`;
    case 'CONNECTION_CLOSED':
      return `Cannot reach ${server}: it closed the connection without answering; check DATABASE_URL.`;
    case '28P01':
      return `${server} refused the password of user "${options.user}"; check DATABASE_URL.`;
    case '3D000':
      return `${server} has no database "${options.database}"; create it or correct DATABASE_URL.`;
    default:
      return `Cannot connect to ${server}: ${reasonOf(error)}.`;
  }
}
