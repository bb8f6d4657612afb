import { type Logger, pino } from 'pino';
import type { Settings } from '../settings/index.ts';
import { describeError, secretFilter } from './log-secrets.ts';

export type { Logger };

export interface LogDestination {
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

/** Characters that a terminal obeys, or that break or reorder a line. JSON escapes only some of them. */
const CONTROLS = /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;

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

function forMachines(record: LogRecord): string[] {
  return [JSON.stringify(record)];
}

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

function escapeControls(line: string): string {
  return line.replace(CONTROLS, (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
