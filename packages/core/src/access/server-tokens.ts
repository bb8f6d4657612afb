import { hash, timingSafeEqual } from 'node:crypto';
import type { Settings } from '@freshet/base/settings';
import type { Role } from './caller.ts';

/** Digests have one length, so comparing them gives away neither a token's text nor its length. */
const digest = (token: string) => hash('sha256', token, 'buffer');

/** Gives the role of the admin and read tokens, and of the two that they are replacing. */
export function serverTokenRoles(settings: Settings): (token: string) => Role | undefined {
  const tokens = [
    [settings.adminToken, 'admin'],
    [settings.previousAdminToken, 'admin'],
    [settings.readToken, 'reader'],
    [settings.previousReadToken, 'reader'],
  ] as const;
  const known = tokens.flatMap(([token, role]) => (token ? [{ digest: digest(token), role }] : []));
  return (token) => {
    const given = digest(token);
    return known.find((candidate) => timingSafeEqual(given, candidate.digest))?.role;
  };
}
