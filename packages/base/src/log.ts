import { type Logger, pino } from 'pino';
import type { Settings } from './settings/settings.ts';
import { escapeControls } from './text.ts';

export type { Logger };

interface LogDestination {
  write(line: string): unknown;
  /** A terminal gets lines for people, and anything else gets JSON. */
  isTTY?: boolean;
}

interface LoggedError {
  message: string;
  stack?: string;
  cause?: LoggedError;
}

interface LogRecord {
  time: string;
  level: string;
  msg?: unknown;
  err?: LoggedError;
}

/** Logs to standard output unless given a destination. Writes are synchronous, so a crash loses no line. */
export function createLogger(settings: Settings, destination?: LogDestination): Logger {
  const output = destination ?? pino.destination({ dest: 1, sync: true });
  const format = (destination ?? process.stdout).isTTY ? forPeople : forMachines;
  const hideSecrets = secretFilter(settings);
  return pino(
    {
      level: settings.logLevel,
      base: null,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
      serializers: { err: describeError, error: (value) => (value instanceof Error ? describeError(value) : value) },
    },
    { write: (line) => output.write(`${format(JSON.parse(line, hideSecrets)).map(escapeControls).join('\n')}\n`) },
  );
}

const forMachines = (record: LogRecord) => [JSON.stringify(record)];

function forPeople({ time, level, msg = '', err, ...fields }: LogRecord): string[] {
  const clockTime = new Date(time).toTimeString().slice(0, 8);
  const pairs = Object.entries(fields).map(([name, value]) => `${name}=${JSON.stringify(value)}`);
  const lines = [[clockTime, level.toUpperCase().padEnd(5), msg, ...pairs].join(' ')];
  for (let error = err; error; error = error.cause) {
    const text = (level === 'error' && error.stack) || error.message;
    lines.push(...text.split('\n').map((line) => `    ${line}`));
  }
  return lines;
}

const HIDDEN = '[hidden]';
const SECRET_FIELD = /^(authorization|cookie|password|params|\w*(token|secret)|apiKey|imageKeys|secretKeys)$/i;
/** API keys, webhook secrets and JWTs, which no setting holds. */
const CALLER_SECRET = /\b(fk_\w{20,}|whsec_[\w+/=]+|eyJ[\w-]{1,2000}\.[\w-]+\.[\w-]*)/g;
const URL_CREDENTIALS = /(?<=:\/\/)[^\s/?#]+@/g;
/** A private feed's key usually sits in its query. */
const URL_QUERY = /(:\/\/[^\s?]{1,2000}\?)[^\s"]+/g;
/** The message of drizzle's error, which ends with the statement's parameters. */
const FAILED_QUERY = /(?<=Failed query): .*/s;
const MAX_CAUSES = 5;

/** A JSON reviver that takes secrets out of every field of a log line, whoever wrote it. */
function secretFilter(settings: Settings) {
  const { adminToken, readToken, previousAdminToken, previousReadToken, jwtSecret, databaseUrl } = settings;
  const keys = [...settings.imageKeys, ...settings.secretKeys];
  const secrets = [adminToken, readToken, previousAdminToken, previousReadToken, jwtSecret, databaseUrl, ...keys]
    .filter((secret) => secret !== undefined)
    // Longest first, since one may contain another.
    .sort((a, b) => b.length - a.length);
  return (field: string, value: unknown): unknown => {
    if (SECRET_FIELD.test(field)) return HIDDEN;
    if (typeof value !== 'string' || field === 'time' || field === 'level') return value;
    return secrets
      .reduce((text, secret) => text.replaceAll(secret, HIDDEN), value)
      .replace(FAILED_QUERY, '')
      .replace(CALLER_SECRET, HIDDEN)
      .replace(URL_CREDENTIALS, `${HIDDEN}@`)
      .replace(URL_QUERY, `$1${HIDDEN}`);
  };
}

/** Keeps a few known fields, because libraries hang requests, rows and SQL parameters on their errors. */
function describeError(error: unknown, depth = 0): object {
  if (!(error instanceof Error)) return { message: String(error) };
  const cause = depth < MAX_CAUSES ? (error.cause ?? firstOfMany(error)) : undefined;
  if ('params' in error) return describeError(cause ?? 'Failed query', depth + 1);
  return {
    type: error.name,
    message: error.message,
    code: 'code' in error ? error.code : undefined,
    stack: error.stack,
    cause: cause === undefined ? undefined : describeError(cause, depth + 1),
  };
}

/** Node reports a failed connection to a host with several addresses as an AggregateError with no message. */
function firstOfMany(error: Error): unknown {
  return error instanceof AggregateError ? error.errors[0] : undefined;
}
