import { SECOND } from '@freshet/base/clock';
import { Holdings } from './holdings.ts';
import { ignoresAge, type ListRules, matchesState, scopeOf } from './list-rules.ts';
import { fetchUnread } from './listing.ts';
import { MAX_WAITING_ITEMS } from './outbox.ts';
import { type Member, type Session, SIGNED_OUT } from './session.ts';
import { Sync } from './sync.ts';
import { isSame, merge, splitAt, type Timeline } from './timeline.ts';
import type { ItemSnapshot, ItemStore } from './types.ts';

/** How late a listener may hear that an item has aged. A beat, unlike one long timer, survives a device's sleep. */
const AGING_BEAT = 10 * SECOND;

const MAX_UNDOABLE = 5000;

const EMPTY_SNAPSHOT: ItemSnapshot = {
  items: [],
  olderItems: [],
  hasMore: false,
  isLoadingMore: false,
  olderItemsHidden: false,
  waitingMarks: 0,
  status: 'loading',
  error: undefined,
  cacheError: undefined,
};

const SIGNED_OUT_SNAPSHOT: ItemSnapshot = { ...EMPTY_SNAPSHOT, status: 'refused', error: SIGNED_OUT };

const reuse = (last: Timeline, next: Timeline): Timeline => (isSame(last, next) ? last : next);

/** Gives `last` itself, or its lists, where nothing has changed: React compares snapshots by identity. */
function nextSnapshot(last: ItemSnapshot, current: ItemSnapshot): ItemSnapshot {
  const items = reuse(last.items, current.items);
  const next = { ...current, items, olderItems: reuse(last.olderItems, current.olderItems) };
  const fields = Object.keys(next) as (keyof ItemSnapshot)[];
  return fields.every((field) => next[field] === last[field]) ? last : next;
}

export interface LiveList {
  store: ItemStore;
  /** Leaves the session unless it has a listener, and says whether it did. It joins again when it gets one. */
  release(): boolean;
}

/** A list that shows its cached copy at once, and is kept up to date while it has a listener. */
export function openLiveList(session: Session, rules: ListRules): LiveList {
  const { freshet, clock, outbox } = session;
  const { selection } = rules;
  const listeners = new Set<() => void>();
  const holdings = new Holdings(session, rules);
  const sync = new Sync({ freshet, holdings, rules, clock, onChange: notify, isWatched: () => listeners.size > 0 });
  let snapshot = EMPTY_SNAPSHOT;
  let announced = snapshot;
  let stopAging: (() => void) | undefined;

  function getSnapshot(): ItemSnapshot {
    if (session.hasEnded) snapshot = SIGNED_OUT_SNAPSHOT;
    else {
      const held = holdings.timeline.map((item) => session.withWaitingMarks(item));
      const shown = held.filter((item) => selection.keepChanged || matchesState(selection, item));
      const [items, olderItems] = splitAt(shown, rules.maxAgeMs, clock.now());
      snapshot = nextSnapshot(snapshot, {
        ...sync.connection,
        items,
        olderItems,
        cacheError: holdings.cacheError,
        waitingMarks: outbox.waiting.size,
      });
    }
    return snapshot;
  }

  function notify(): void {
    if (getSnapshot() === announced) return;
    const isBack = snapshot.status === 'live' && announced.status !== 'live';
    announced = snapshot;
    if (isBack) outbox.sendNow();
    for (const listener of [...listeners]) listener();
  }

  function keepAging(): void {
    stopAging = clock.after(AGING_BEAT, () => {
      keepAging();
      sync.checkAges();
      notify();
    });
  }

  function stop(): void {
    stopAging?.();
    sync.stop();
  }

  async function markAllRead({ except = [] }: { except?: readonly string[] } = {}): Promise<string[]> {
    const { items, olderItems, hasMore } = getSnapshot();
    const held = [...items, ...olderItems];
    const seen = new Set(held.map(({ id }) => id));
    for (const id of except) seen.delete(id);
    const marked = new Set(held.filter(({ id, read }) => !read && seen.has(id)).map(({ id }) => id));
    const knownCursor = sync.cursor;
    // MarkRead knows no stories, ids, dates or saved items.
    const goesById = Boolean(selection.storyId || ignoresAge(selection) || selection.saved !== undefined);
    const last = held.at(-1);
    const isWhole = knownCursor ? goesById && !hasMore : !last;

    /** Gives the ids that are still to be marked one by one. */
    async function markUnloaded(): Promise<string[]> {
      const watchCursor = knownCursor || (await sync.awaitCursor());
      // A first listing may have put items among the cached ones. Nobody has seen those either.
      const unseen = holdings.timeline.filter((item) => !seen.has(item.id) && last && rules.order(item, last) <= 0);
      const unseenIds = new Set(unseen.map(({ id }) => id));
      const seenStories = new Set(held.filter(({ id }) => seen.has(id)).map(({ storyId }) => storyId));
      const unseenStories = new Set(unseen.map(({ storyId }) => storyId).filter((id) => id && !seenStories.has(id)));
      const spared: string[] = [];
      const unread = await fetchUnread(freshet, selection, goesById ? MAX_WAITING_ITEMS : MAX_UNDOABLE);
      for (const { id, storyId } of unread) {
        if (unseenIds.has(id) || (selection.groupByStory && unseenStories.has(storyId))) spared.push(id);
        else marked.add(id);
      }
      if (goesById) return [...marked];
      // MarkRead cannot leave items out. Their marks are stored first, and so outlast whatever happens after it.
      if (spared.length > 0) outbox.add(spared, { read: false }).catch(() => undefined);
      const request = { ...scopeOf(selection), watchCursor };
      for (let isUnfinished = true; isUnfinished; ) isUnfinished = (await freshet.feeds.markRead(request)).hasMore;
      return [];
    }

    let byId = [...marked];
    if (!isWhole) {
      await outbox.add(byId, { read: true }, async () => {
        byId = await markUnloaded();
      });
    }
    if (byId.length > 0) await outbox.add(byId, { read: true });
    return [...marked];
  }

  const member: Member = {
    change: (edit) => holdings.change(edit),
    notify,
    end() {
      stop();
      notify();
      return holdings.change(() => []);
    },
  };
  session.members.add(member);
  // A token function that fails here fails again at the first listing, which reports it.
  const opened = sync.open().catch(() => undefined);
  const unlessEnded = async (work: () => Promise<void>) => (session.hasEnded ? undefined : work());

  async function edit(change: (held: Timeline) => Timeline): Promise<void> {
    await opened;
    await holdings.change(change);
    notify();
  }

  const store: ItemStore = {
    getSnapshot,
    subscribe(listener, { resumes = false } = {}) {
      const entry = () => listener();
      listeners.add(entry);
      if (listeners.size === 1 && !session.hasEnded) {
        session.members.add(member);
        keepAging();
        void sync.refresh({ keepChanged: resumes && selection.keepChanged });
      }
      return () => {
        if (listeners.delete(entry) && listeners.size === 0) stop();
      };
    },
    refresh: () => unlessEnded(() => sync.refresh()),
    loadMore: () => unlessEnded(() => sync.loadMore()),
    updateItems: (itemIds, state) => outbox.add(itemIds, state),
    markAllRead,
    save: (items) => edit((held) => merge(held, items, rules.order, clock.now())),
    clear: () => edit(() => []),
  };
  return { store, release: () => listeners.size === 0 && session.members.delete(member) };
}
