import { durationFromMs } from '@bufbuild/protobuf/wkt';
import type { HandlerContext } from '@connectrpc/connect';
import { callerOf, refreshHeaders } from '@freshet/access';
import { MINUTE, SECOND } from '@freshet/clock';
import { explainOutage } from './collector-client.ts';
import type { Context } from './context.ts';

const REFRESH_UNLESS_WITHIN = 5 * MINUTE;
const REFRESH_WAIT = 10 * SECOND;

/** Collects the selected links as the caller, and says what went wrong, if anything. */
export async function refresh(
  context: Context,
  feedLinkIds: string[],
  channel: string,
  call: HandlerContext,
): Promise<string> {
  // A reader may not see why a link fails.
  const detail = (text = '') => (callerOf(call).role !== 'reader' ? `: ${text}` : '');
  try {
    const { total, failed, queued, results } = await context.collector.collectFeeds(
      { feedLinkIds, channel, unlessCheckedWithin: durationFromMs(REFRESH_UNLESS_WITHIN) },
      {
        headers: refreshHeaders(context.settings, call),
        timeoutMs: Math.ceil(Math.min(REFRESH_WAIT, (call.timeoutMs() ?? Infinity) / 2)),
        signal: call.signal,
      },
    );
    if (failed > 0)
      return `${failed} of ${total} feed links failed${detail(results.find((result) => result.error)?.error)}`;
    return queued > 0 ? `${queued} of ${total} feed links are still queued` : '';
  } catch (error) {
    return `the collector did not refresh the feeds${detail(explainOutage(error, call).rawMessage)}`;
  }
}
