import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';
import * as z from 'zod';
import { GB, KB, MB } from '../bytes.ts';
import { DAY, HOUR, MINUTE, SECOND } from '../clock.ts';

/** A way to write a value. `expected` completes "X must be …", and `read` gives undefined for bad text. */
interface Format<T> {
  expected: string;
  read(text: string): T | undefined;
}

/** The message never quotes the text, which may be a secret. */
export function written<T>({ expected, read }: Format<T>) {
  return z.string().transform((text, context) => {
    const value = read(text);
    if (value !== undefined) return value;
    context.addIssue(expected);
    return z.NEVER;
  });
}

export function orOff({ expected, read }: Format<number>): Format<number> {
  return { expected: `${expected}, or off`, read: (text) => (text === 'off' ? Infinity : read(text)) };
}

export function listOf<T>({ expected, read }: Format<T>): Format<T[]> {
  return {
    expected: `a comma-separated list, each entry ${expected}`,
    read(text) {
      const entries = text.split(',').map((entry) => entry.trim());
      const values = entries.filter(Boolean).map(read);
      return values.every((value) => value !== undefined) ? values : undefined;
    },
  };
}

export function oneOf<const T extends string>(...words: T[]): Format<T> {
  return { expected: `one of ${words.join(', ')}`, read: (text) => words.find((word) => word === text) };
}

function matching(pattern: RegExp, expected: string): Format<string> {
  return { expected, read: (text) => (pattern.test(text) ? text : undefined) };
}

function between(least: number, most: number, value: number): number | undefined {
  return value >= least && value <= most ? value : undefined;
}

/** NaN unless the text is a decimal number and one of the units. */
function quantity(text: string, units: Record<string, number>): number {
  const [, amount, unit = ''] = /^(\d*\.?\d+) ?([a-z]*)$/i.exec(text) ?? [];
  return Number(amount) * Number(units[unit]);
}

export function wholeNumber(least: number, most: number): Format<number> {
  return {
    expected: `a whole number from ${least} to ${most}`,
    read: (text) => (/^\d+$/.test(text) ? between(least, most, Number(text)) : undefined),
  };
}

export const duration: Format<number> = {
  expected: 'a duration from 1ms to 3650d, such as 90s, 30m, 48h or 7d',
  read: (text) => between(1, 3650 * DAY, Math.round(quantity(text, { ms: 1, s: SECOND, m: MINUTE, h: HOUR, d: DAY }))),
};

export const size: Format<number> = {
  expected: 'a size above zero, such as 500KB, 5MB or 1GB',
  read: (text) =>
    between(1, Number.MAX_SAFE_INTEGER, Math.round(quantity(text.toUpperCase(), { '': 1, B: 1, KB, MB, GB }))),
};

export const rate: Format<number> = {
  expected: 'a number of requests a second above zero, such as 2 or 0.5',
  read: (text) => between(Number.MIN_VALUE, Number.MAX_VALUE, quantity(text, { '': 1 })),
};

export const token = matching(/^[!-~]+$/, 'printable ASCII without spaces');
export const headerValue = matching(/^[ -~]+$/, 'printable ASCII');
export const key = matching(/^\P{Cc}+$/u, 'text without control characters');
export const secretKey = matching(/^[\da-f]{64}$/i, '64 hex digits, such as `openssl rand -hex 32` prints');
/** RFC 7518 asks for an HMAC key at least as long as the hash. */
export const jwtSecret = matching(/^\P{Cc}{32,}$/u, 'at least 32 characters long');
/** Only the scheme is checked: the driver takes forms that are not URLs, such as a list of hosts. */
export const postgresUrl = matching(/^postgres(ql)?:\/\//, 'a URL that starts with postgres:// or postgresql://');

export const claim: Format<{ name: string; value: string }> = {
  expected: 'a claim and its value, such as token_use=access',
  read(text) {
    const [, name, value] = text.match(/^([^=\s]+)\s*=\s*(.+)$/) ?? [];
    return name && value ? { name, value } : undefined;
  },
};

export const host: Format<string> = {
  expected: 'an IP address or a host name, without a port',
  read(text) {
    const name = text.replace(/^\[(.*)\]$/, '$1');
    return isIP(name) || /^[\w.-]+$/.test(name) ? name : undefined;
  },
};

function httpUrl(expected: string, read: (url: URL, text: string) => string | undefined): Format<string> {
  return {
    expected: `an http or https URL ${expected}`,
    read(text) {
      const url = URL.parse(text);
      return url && /^https?:$/.test(url.protocol) ? read(url, text) : undefined;
    },
  };
}

export const baseUrl = httpUrl('without credentials, query or fragment', (url, text) =>
  url.username || url.password || /[?#*]/.test(text) ? undefined : url.origin + url.pathname.replace(/\/+$/, ''),
);

export const webUrl = httpUrl('without credentials', (url) => (url.username || url.password ? undefined : url.href));

export const proxyUrl = httpUrl('without a path, such as http://user:password@proxy.example.com:3128', (url) =>
  url.pathname + url.search + url.hash === '/' ? url.href : undefined,
);

export const origin: Format<string> = {
  expected: 'an origin such as https://app.example.com, without a path or wildcard',
  read(text) {
    const url = baseUrl.read(text);
    return url && url === new URL(url).origin ? url : undefined;
  },
};

/** A bare address becomes a range of one. */
export const network: Format<string> = {
  expected: 'an address or a CIDR range such as 10.0.0.0/8',
  read(text) {
    const version = isIP(text.replace(/\/\d+$/, ''));
    const range = text.includes('/') ? text : `${text}/${version === 4 ? 32 : 128}`;
    return version && ipaddr.isValidCIDR(range) ? range : undefined;
  },
};
