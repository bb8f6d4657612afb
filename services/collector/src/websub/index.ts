import type { CollectorOptions } from '../options.ts';
import { type Job, together } from '../queue/job.ts';
import { startHubRequests } from './hub-requests.ts';
import { startKeepingLeases } from './leases.ts';
import { startSavingPushes, startWantedPolls } from './pushes.ts';
import type { SavedPush } from './save-push.ts';

export interface WebSub extends Job {
  /** Says that a link has a new document, which may name another hub. */
  noteDocument(linkId: number): void;
}

interface Listeners {
  onSaved(saved: SavedPush): void;
  wakePolls(): void;
}

/** The collector's half of WebSub: it keeps leases at hubs, and saves what the feeds service's callback accepts. */
export function startWebSub(context: CollectorOptions, { onSaved, wakePolls }: Listeners): WebSub {
  const requests = startHubRequests(context);
  const leases = startKeepingLeases(context, requests.wake);
  const { stop } = together(
    requests,
    leases,
    startSavingPushes(context, onSaved),
    startWantedPolls(context, wakePolls),
  );
  return { noteDocument: leases.noteDocument, stop };
}
