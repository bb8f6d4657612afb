import type { HandlerContext } from '@connectrpc/connect';
import { invalid } from '@freshet/base/errors';
import type { Settings } from '@freshet/base/settings';
import { ACCOUNT_HEADER } from './account-names.ts';
import type { Principal, Role } from './caller.ts';
import type { RequestHead } from './request-head.ts';

// How the feeds service tells the collector who is calling.

/** Believed only beside the admin token, whose rights it can only narrow. */
const REFRESH_HEADER = 'freshet-refresh-for';

/** The caller's own credentials and nothing else. The collector checks them again. */
export function forwardingHeaders({ requestHeader }: HandlerContext): Headers {
  const headers = new Headers();
  for (const name of ['authorization', ACCOUNT_HEADER]) {
    const value = requestHeader.get(name);
    if (value !== null) headers.set(name, value);
  }
  return headers;
}

/** The headers with which the feeds service has the collector run CollectFeeds for the caller, even a reader. */
export function refreshHeaders({ adminToken }: Settings, { role, accountId, isBounded }: Principal): Headers {
  const lentRole = role === 'reader' ? 'member' : role;
  const headers = new Headers({ [REFRESH_HEADER]: `${lentRole} ${accountId} ${isBounded ? 'bounded' : 'unbounded'}` });
  if (adminToken) headers.set('authorization', `Bearer ${adminToken}`);
  return headers;
}

/** The caller that `refreshHeaders` named, if any. */
export function refreshingCallerIn({ headers }: RequestHead): Principal | undefined {
  const value = headers[REFRESH_HEADER];
  if (value === undefined) return undefined;
  const [, role, id, bounds] = /^(admin|member|reader) (\d{1,15}) (bounded|unbounded)$/.exec(String(value)) ?? [];
  if (!role) throw invalid('Freshet-Refresh-For', 'is malformed. It is for the feeds service alone.');
  return { role: role as Role, accountId: Number(id), isBounded: bounds === 'bounded' };
}
