import { SECOND, sleep, systemClock } from '@freshet/base/clock';
import { sumOf } from '@freshet/base/collections';
import { OWN_LINK_URL } from '@freshet/base/contract';
import { type Channel, ErrorReason, errorDetailOf, type Freshet, type Label, Role } from '@freshet/client';
import { type Feed, feedOf } from './feed.ts';
import { load, save } from './storage.ts';

export const MAX_LISTED = 1000;
/** Between loads while something is about to change: a feed's first check, or the server's return. */
const EAGER_INTERVAL = 2 * SECOND;
const USUAL_INTERVAL = 30 * SECOND;
/** Gathers the loads that a run of changes asks for. */
const GATHERING_MS = 400;
/** Of one call that the account's limit refuses, a second apart. */
const MAX_TRIES = 8;

/** Who is signed in, and what they follow. */
export interface Directory {
  account: string;
  role: Role;
  feeds: Feed[];
  channels: Channel[];
  labels: Label[];
  /** Of the links that are listed. */
  unreadCount: number;
  /** Whether feeds are archives unless they say otherwise. Unset until the account has chosen. */
  keepsEverything?: boolean | undefined;
  /** False when the server has more feeds than the page lists. */
  isComplete: boolean;
}

interface DirectorySnapshot {
  /** The last that was seen, on this visit or an earlier one. */
  directory: Directory | undefined;
  error: unknown;
}

export const NO_DIRECTORY: Directory = {
  account: '',
  role: Role.UNSPECIFIED,
  feeds: [],
  channels: [],
  labels: [],
  unreadCount: 0,
  isComplete: false,
};

async function takeListed<T>(list: AsyncIterable<T>): Promise<T[]> {
  const taken: T[] = [];
  for await (const entry of list) if (taken.push(entry) === MAX_LISTED) break;
  return taken;
}

/**
 * Waits out the account's limit on calls. Each of a load's calls is repeated alone, since under a low limit they would
 * never all pass at once.
 */
async function inTurn<T>(signal: AbortSignal, call: () => Promise<T>): Promise<T> {
  for (let tries = 1; ; tries++) {
    try {
      return await call();
    } catch (cause) {
      const { reason, retryAfter } = errorDetailOf(cause);
      if (reason !== ErrorReason.ACCOUNT_LIMIT || !retryAfter || tries === MAX_TRIES) throw cause;
      await sleep(systemClock, SECOND, signal);
    }
  }
}

async function fetchDirectory(freshet: Freshet, signal: AbortSignal): Promise<Directory> {
  const [{ account, role, defaultOverrides }, links, channels, labels] = await Promise.all([
    inTurn(signal, () => freshet.accounts.getCaller({}, { signal })),
    inTurn(signal, () => takeListed(freshet.feedLinks({}, { signal }))),
    inTurn(signal, () => takeListed(freshet.channels({ signal }))),
    inTurn(signal, () => takeListed(freshet.labels({ signal }))),
  ]);
  const isComplete = links.length < MAX_LISTED;
  // A broken feed must not hide beyond the limit.
  if (!isComplete)
    links.push(...(await inTurn(signal, () => takeListed(freshet.feedLinks({ failing: true }, { signal })))));
  const listed = [...new Map(links.map((link) => [link.id, link])).values()];
  const unreadCount = sumOf(listed, (link) => link.unreadCount);
  const feeds = listed.filter((link) => link.url !== OWN_LINK_URL).map((link) => feedOf(link, defaultOverrides));
  feeds.sort((a, b) => a.title.localeCompare(b.title, undefined, { numeric: true }));
  const keepsEverything = defaultOverrides?.archive;
  return { account, role, feeds, channels, labels, unreadCount, keepsEverything, isComplete };
}

function loadDirectory(): Directory | undefined {
  const kept = load<Partial<Directory>>('subscriptions');
  return kept && { ...NO_DIRECTORY, ...kept };
}

/** Keeps the directory up to date while it has a listener. Feeds and counts have no stream, so it asks at intervals. */
export class DirectoryStore {
  readonly #listeners = new Set<() => void>();
  #snapshot: DirectorySnapshot = { directory: loadDirectory(), error: undefined };
  #loading = Promise.resolve();
  #isLoadQueued = false;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #dueAt = Infinity;

  constructor(
    private readonly freshet: Freshet,
    private readonly signedOut: AbortSignal,
  ) {}

  readonly getSnapshot = () => this.#snapshot;

  readonly subscribe = (listener: () => void) => {
    this.#listeners.add(listener);
    void this.refresh();
    return () => void this.#listeners.delete(listener);
  };

  /** Resolves after a load that began after this call. It never rejects: a failure shows in the snapshot. */
  readonly refresh = (): Promise<void> => {
    if (!this.#isLoadQueued) this.#loading = this.#loading.then(() => this.#load());
    this.#isLoadQueued = true;
    return this.#loading;
  };

  refreshSoon(): void {
    this.#refreshWithin(GATHERING_MS);
  }

  async #load(): Promise<void> {
    this.#isLoadQueued = false;
    const snapshot = await fetchDirectory(this.freshet, this.signedOut).then(
      (directory) => ({ directory, error: undefined }),
      (error: unknown) => ({ ...this.#snapshot, error }),
    );
    if (this.signedOut.aborted) return;
    this.#snapshot = snapshot;
    save('subscriptions', snapshot.directory);
    for (const listener of this.#listeners) listener();
    const isEager = snapshot.error || snapshot.directory?.feeds.some(({ health }) => health === 'waiting');
    this.#refreshWithin(isEager ? EAGER_INTERVAL : USUAL_INTERVAL);
  }

  #refreshWithin(ms: number): void {
    if (this.#dueAt <= performance.now() + ms) return;
    this.#dueAt = performance.now() + ms;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#dueAt = Infinity;
      if (this.#listeners.size > 0) void this.refresh();
    }, ms);
  }
}
