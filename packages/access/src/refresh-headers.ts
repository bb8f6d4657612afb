import type { HandlerContext } from '@connectrpc/connect';
import type { Settings } from '@freshet/settings';

/** The headers with which the feeds service has the collector run CollectFeeds for the caller, even a reader. */
export function refreshHeaders({ adminToken }: Settings, _call: HandlerContext): Headers {
  return new Headers(adminToken ? { authorization: `Bearer ${adminToken}` } : {});
}
