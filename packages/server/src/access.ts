import { hash, timingSafeEqual } from 'node:crypto';
import type { DescMethod } from '@bufbuild/protobuf';
import { Code, ConnectError } from '@connectrpc/connect';
import type { Settings } from '@freshet/settings';
import { isLoopback } from '@freshet/settings';
import { type Role, ruleFor } from './access-rules.ts';
import type { HttpRequest } from './http.ts';

/** Tells who is calling from the headers alone, or why they are turned away. */
export type Identify = (request: HttpRequest) => Role | ConnectError;

const FORWARDING_HEADER = /^(forwarded|via|x-real-ip|x-forwarded-.*)$/;

export function createIdentify({ adminToken, readToken, corsOrigins, publicUrl }: Settings): Identify {
  if (adminToken) return byToken(adminToken, readToken);
  const origins = publicUrl ? [...corsOrigins, new URL(publicUrl).origin] : corsOrigins;
  return (request) => {
    const objection = objectionWithoutTokens(request, origins);
    return objection ? new ConnectError(objection, Code.PermissionDenied) : 'admin';
  };
}

/** The role in which this caller runs the RPC, or the refusal. */
export function authorize(method: DescMethod, request: HttpRequest, identify: Identify): Role | ConnectError {
  const rule = ruleFor(method);
  if (!rule)
    return new ConnectError(`${method.name} has no access rule, so nobody may call it.`, Code.PermissionDenied);
  if (rule === 'anyone') return 'reader';
  const caller = identify(request);
  if (caller === 'reader' && rule === 'admin') {
    return new ConnectError(`${method.name} needs the admin token.`, Code.PermissionDenied);
  }
  return caller;
}

function byToken(adminToken: string, readToken: string | undefined): Identify {
  // Digests have one length, so comparing them gives away neither a token's text nor its length.
  const digest = (token: string) => hash('sha256', token, 'buffer');
  const admin = digest(adminToken);
  const reader = readToken && digest(readToken);
  return ({ headers: { authorization = '' } }) => {
    const token = /^bearer +(\S+)$/i.exec(authorization)?.[1];
    if (!token)
      return new ConnectError('A token is needed: send "Authorization: Bearer <token>".', Code.Unauthenticated);
    const given = digest(token);
    if (timingSafeEqual(given, admin)) return 'admin';
    if (reader && timingSafeEqual(given, reader)) return 'reader';
    return new ConnectError('The token is not valid.', Code.Unauthenticated);
  };
}

/** Loopback alone is no protection: a proxy, or a page in the operator's browser, calls from there too. */
function objectionWithoutTokens({ headers, httpVersion }: HttpRequest, origins: string[]): string | undefined {
  // A bare nginx proxy adds no header, but hardly anything else still speaks HTTP/1.0.
  if (httpVersion === '1.0' || Object.keys(headers).some((name) => FORWARDING_HEADER.test(name))) {
    return 'This request came through a proxy: set FRESHET_ADMIN_TOKEN to allow that.';
  }
  // A page whose name was rebound to 127.0.0.1 is same-origin to its browser, and only Host gives it away.
  const host = String(headers[':authority'] ?? headers.host);
  if (!isLoopback(host.replace(/:\d+$/, ''))) {
    return 'The Host header is not a loopback name: call localhost, or set FRESHET_ADMIN_TOKEN to allow other names.';
  }
  const { origin, 'sec-fetch-site': site = 'none' } = headers;
  // A GET from an <img> or a link has no Origin.
  const trusted =
    origin === undefined
      ? site === 'none' || site === 'same-origin'
      : origin === `http://${host}` || origins.includes(origin);
  if (trusted) return undefined;
  return 'This request came from a web page on another origin: list that origin in FRESHET_CORS_ORIGINS.';
}
