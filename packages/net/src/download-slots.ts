import pLimit, { type LimitFunction } from 'p-limit';

/** Runs a download once a slot is free for its host. */
export type DownloadSlots = <T>(host: string, download: () => Promise<T>) => Promise<T>;

/** Bounds the memory that images and pages take. */
const MAX_DOWNLOADS = 64;
/** More than a page of thumbnails, and little enough that a stalled host leaves room for the others. */
const MAX_DOWNLOADS_PER_HOST = 24;

export function downloadSlots({ total = MAX_DOWNLOADS, perHost = MAX_DOWNLOADS_PER_HOST } = {}): DownloadSlots {
  const anySlot = pLimit(total);
  const hosts = new Map<string, { slot: LimitFunction; users: number }>();
  return async (host, download) => {
    const share = hosts.get(host) ?? { slot: pLimit(perHost), users: 0 };
    hosts.set(host, share);
    share.users++;
    try {
      return await share.slot(() => anySlot(download));
    } finally {
      if (--share.users === 0) hosts.delete(host);
    }
  };
}
