import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';
import * as z from 'zod';
import { version } from '../../../../package.json';
import { formatDuration } from '../clock.ts';
import {
  baseUrl,
  claim,
  duration,
  headerValue,
  host,
  jwtSecret,
  key,
  listOf,
  network,
  oneOf,
  origin,
  orOff,
  postgresUrl,
  proxyUrl,
  rate,
  secretKey,
  size,
  token,
  webUrl,
  wholeNumber,
  written,
} from './setting-values.ts';

export {
  duration as durationFormat,
  rate as rateFormat,
  size as sizeFormat,
} from './setting-values.ts';

export const VERSION: string = version;

const declaration = z.object({
  databaseUrl: written(postgresUrl).optional(),
  dataDir: z.string().default('./data'),
  databasePoolSize: written(wholeNumber(1, 1000)).prefault('10'),
  host: written(host).prefault('127.0.0.1'),
  port: written(wholeNumber(0, 65_535)).prefault('8080'),
  collectorPort: written(wholeNumber(0, 65_535)).prefault('8081'),
  /** Unset: derived from the host and the port in use. No trailing slash. */
  collectorUrl: written(baseUrl).optional(),
  /** Unset: derived from the host and the port in use. No trailing slash. */
  publicUrl: written(baseUrl).optional(),
  adminToken: written(token).optional(),
  readToken: written(token).optional(),
  previousAdminToken: written(token).optional(),
  previousReadToken: written(token).optional(),
  jwtSecret: written(jwtSecret).optional(),
  jwtJwksUrl: written(webUrl).optional(),
  jwtAudience: z.string().optional(),
  /** Unset: `aud`. */
  jwtAudienceClaim: written(oneOf('aud', 'azp', 'client_id')).optional(),
  jwtIssuer: z.string().optional(),
  jwtClaims: written(listOf(claim)).optional(),
  accountMaxLinks: written(orOff(wholeNumber(1, 1_000_000))).prefault('1000'),
  accountMaxBytes: written(orOff(size)).prefault('10GB'),
  accountCallsPerSecond: written(orOff(rate)).prefault('1000'),
  accountMinPollInterval: written(duration).prefault('5m'),
  corsOrigins: written(listOf(origin)).prefault(''),
  imageKeys: written(listOf(key)).prefault(''),
  secretKeys: written(listOf(secretKey)).prefault(''),
  allowNetworks: written(listOf(network)).prefault(''),
  outboundProxy: written(proxyUrl).optional(),
  userAgent: written(headerValue).prefault(`Freshet/${VERSION} (feed reader)`),
  logLevel: written(oneOf('debug', 'info', 'warn', 'error', 'silent')).prefault('info'),
  itemCutoff: written(orOff(duration)).prefault('48h'),
  itemMaxCount: written(orOff(wholeNumber(1, 1_000_000))).prefault('50'),
  displayMaxAge: written(orOff(duration)).prefault('24h'),
  retention: written(orOff(duration)).prefault('7d'),
  pollInterval: written(orOff(duration)).prefault('30m'),
  warmInterval: written(duration).prefault('1h'),
  pruneInterval: written(duration).prefault('1h'),
  imageTtl: written(duration).prefault('24h'),
  articleTtl: written(duration).prefault('24h'),
  enrich: written(oneOf('on', 'images', 'off')).prefault('on'),
  stories: written(oneOf('on', 'off')).prefault('on'),
  /** Unset: see `usesWebSub`. */
  websub: written(oneOf('on', 'off')).optional(),
  lookUpConcurrency: written(wholeNumber(1, 1000)).prefault('128'),
  hostRateCollect: written(orOff(rate)).prefault('1'),
  hostRateBackground: written(orOff(rate)).prefault('2'),
  hostRateOnDemand: written(orOff(rate)).prefault('10'),
  feedTimeout: written(duration).prefault('10s'),
  feedMaxSize: written(size).prefault('5MB'),
  archiveMaxSize: written(size).prefault('50MB'),
  ogpTimeout: written(duration).prefault('3s'),
  ogpMaxSize: written(size).prefault('500KB'),
  articleTimeout: written(duration).prefault('10s'),
  articleMaxSize: written(size).prefault('5MB'),
  articleCacheSize: written(size).prefault('500MB'),
  imageTimeout: written(duration).prefault('10s'),
  imageMaxSize: written(size).prefault('10MB'),
  imageMaxPixels: written(wholeNumber(1, 1_000_000_000)).prefault('50000000'),
  imageCacheSize: written(size).prefault('1GB'),
  rankingMemory: written(orOff(size)).prefault('224MB'),
  shutdownTimeout: written(duration).prefault('10s'),
});

/** Durations are milliseconds and sizes are bytes. A limit that is `off` is Infinity. */
export type Settings = z.output<typeof declaration>;

/** Unless the setting says, hubs are used when they could reach the public URL. */
export const usesWebSub = ({ websub, publicUrl }: Settings): boolean =>
  websub ? websub === 'on' : publicUrl !== undefined && !isLoopback(new URL(publicUrl).hostname);

/** Its message is one sentence that names the variable, fit to print as it is. */
export class SettingsError extends Error {
  override name = 'SettingsError';
}

/** Reads every setting from environment variables. An empty variable counts as unset. */
export function readSettings(env: Record<string, string | undefined>): Settings {
  const texts = Object.keys(declaration.shape).map((field) => [field, textOf(field, env)]);
  const { data, error } = declaration.safeParse(Object.fromEntries(texts));
  if (error) {
    const faults = error.issues.map(({ path, message }) => `${variableOf(String(path[0]))} must be ${message}`);
    throw new SettingsError(`${faults.join('; ')}.`);
  }
  const conflict = conflictIn(data) ?? conflictInAccess(data);
  if (conflict) throw new SettingsError(conflict);
  return data;
}

function textOf(field: string, env: Record<string, string | undefined>): string | undefined {
  const text = env[variableOf(field)]?.trim();
  // For a Service named freshet or freshet-collector, Kubernetes sets our port's variable to tcp://address:port.
  const isServiceLink = /port$/i.test(field) && /^(tcp|udp|sctp):\/\//.test(text ?? '');
  return text && !isServiceLink ? text : undefined;
}

function variableOf(field: string): string {
  const name = field.replace(/[A-Z]/g, '_$&').toUpperCase();
  return field === 'databaseUrl' ? name : `FRESHET_${name}`;
}

function conflictIn({ itemCutoff, retention }: Settings): string | undefined {
  if (itemCutoff > retention) {
    const cutoff = itemCutoff === Infinity ? 'off' : formatDuration(itemCutoff);
    return `FRESHET_ITEM_CUTOFF (${cutoff}) must not be longer than FRESHET_RETENTION (${formatDuration(retention)}), or items would be collected only to be pruned.`;
  }
  return undefined;
}

function conflictInAccess(settings: Settings): string | undefined {
  const { adminToken, previousAdminToken, jwtAudience, host, publicUrl } = settings;
  const firstSet = (...fields: (keyof Settings)[]) => fields.filter((field) => settings[field]).map(variableOf)[0];
  const jwtSource = firstSet('jwtJwksUrl', 'jwtSecret');
  if (jwtSource && !jwtAudience) {
    return `${jwtSource} needs FRESHET_JWT_AUDIENCE too, or a token meant for another application would be accepted.`;
  }
  if (settings.jwtJwksUrl && !settings.jwtIssuer) {
    return "FRESHET_JWT_JWKS_URL needs FRESHET_JWT_ISSUER too, the `iss` of your tokens: some issuers sign every tenant's tokens with the same keys.";
  }
  const jwtCheck = firstSet('jwtAudience', 'jwtAudienceClaim', 'jwtIssuer', 'jwtClaims');
  if (jwtCheck && !jwtSource) return `${jwtCheck} needs FRESHET_JWT_JWKS_URL or FRESHET_JWT_SECRET too.`;
  for (const field of ['readToken', 'previousReadToken'] as const) {
    if (settings[field] && [adminToken, previousAdminToken].includes(settings[field])) {
      return `${variableOf(field)} must differ from FRESHET_ADMIN_TOKEN and FRESHET_PREVIOUS_ADMIN_TOKEN.`;
    }
  }
  if (adminToken) return undefined;
  const otherToken = firstSet('readToken', 'previousAdminToken', 'previousReadToken') ?? jwtSource;
  if (otherToken) {
    return `${otherToken} needs FRESHET_ADMIN_TOKEN too: once a token is set every call needs one, so nobody could manage feed links.`;
  }
  if (!isLoopback(host)) {
    return 'FRESHET_HOST is not a loopback address, so FRESHET_ADMIN_TOKEN must be set to keep other machines out.';
  }
  if (publicUrl && !isLoopback(new URL(publicUrl).hostname)) {
    return 'FRESHET_PUBLIC_URL is not a loopback address, so FRESHET_ADMIN_TOKEN must be set to keep other machines out.';
  }
  return undefined;
}

/** Whether a host name or an address (IPv6 with or without brackets) can only mean this machine. */
export function isLoopback(host: string): boolean {
  const name = host.toLowerCase().replace(/^\[(.*)\]$/, '$1');
  if (isIP(name)) return ipaddr.process(name).range() === 'loopback';
  return name === 'localhost' || name.endsWith('.localhost');
}

/** The URL at which this machine reaches a service bound to `host`. */
export function dialableUrl(host: string, port: number): string {
  if (isIP(host) && ipaddr.process(host).range() === 'unspecified') return `http://127.0.0.1:${port}`;
  return isIP(host) === 6 ? `http://[${host}]:${port}` : `http://${host}:${port}`;
}
