import { Code, ConnectError } from '@connectrpc/connect';
import { type Clock, sleep } from '@freshet/base/clock';
import { MAX_UPDATED_ITEMS } from '@freshet/base/contract';
import type { Freshet } from '../freshet.ts';
import { canHeal, retryDelay } from '../retry.ts';
import type { Storage } from './storage.ts';
import { changeLabels } from './timeline.ts';
import type { ItemState } from './types.ts';

export const MAX_WAITING_ITEMS = 100_000;

/** The state that each item is to get, by its id. */
export type Marks = ReadonlyMap<string, ItemState>;

interface Change {
  itemIds: readonly string[];
  state: ItemState;
  /** Unset for the moment that it takes to find out. */
  accountKey?: string;
  /** Unset until it is stored, and for good where the browser refuses storage. */
  key?: number;
  /** Sends it by another RPC than UpdateItems. Such a change is not stored, and is tried only once. */
  send?(): Promise<unknown>;
  settle?(error?: ConnectError): void;
}

interface OutboxContext {
  freshet: Freshet;
  storage: Storage;
  clock: Clock;
  onChange(): void;
  /** Called while the marks still count as waiting, so that they are never missing from both places. */
  onDelivered(marks: Marks): Promise<unknown>;
}

const combine = (first: ItemState, second: ItemState): ItemState => ({
  ...first,
  ...second,
  addLabels: changeLabels(first.addLabels, second.addLabels, second.removeLabels),
  removeLabels: changeLabels(first.removeLabels, second.removeLabels, second.addLabels),
});

function marksOf(changes: Change[], marks = new Map<string, ItemState>()): Map<string, ItemState> {
  for (const { itemIds, state } of changes) {
    for (const id of itemIds) {
      const earlier = marks.get(id);
      marks.set(id, earlier ? combine(earlier, state) : state);
    }
  }
  return marks;
}

/** Labels and notes go apart, so that the server's refusal of one loses no other mark of the item. */
function* partsOf({ read, saved, addLabels = [], removeLabels = [], note }: ItemState): Generator<ItemState> {
  if ((read ?? saved) !== undefined) yield { read, saved };
  if (addLabels.length + removeLabels.length > 0) yield { addLabels, removeLabels };
  if (note !== undefined) yield { note };
}

/** The fewest calls of UpdateItems that carry the marks. */
function* callsFor(marks: Marks): Generator<ItemState & { itemIds: string[] }> {
  const calls = new Map<string, ItemState & { itemIds: string[] }>();
  for (const [id, state] of marks) {
    for (const part of partsOf(state)) {
      const kind = JSON.stringify(part);
      const call = calls.get(kind) ?? { ...part, itemIds: [] };
      calls.set(kind, call);
      if (call.itemIds.push(id) === MAX_UPDATED_ITEMS && calls.delete(kind)) yield call;
    }
  }
  yield* calls.values();
}

/** Keeps changes of state until the server has them. Those that are made during one call go together in the next. */
export class Outbox {
  /** What the server has yet to take. It lies over the held items, so undoing a change is only dropping it. */
  waiting = new Map<string, ItemState>();
  /** In the order in which they were made. */
  #changes: Change[] = [];
  #storing: Promise<unknown> = Promise.resolve();
  #isSending = false;
  #pause = new AbortController();
  #closedBy: ConnectError | undefined;

  constructor(private readonly context: OutboxContext) {}

  /** Resolves once the server has taken the change, and rejects if it never will. */
  async add(itemIds: readonly string[], state: ItemState, send?: Change['send']): Promise<void> {
    if (this.#closedBy) throw this.#closedBy;
    if (this.waiting.size + itemIds.length > MAX_WAITING_ITEMS) {
      throw new ConnectError(`at most ${MAX_WAITING_ITEMS} marks can wait for the server`, Code.ResourceExhausted);
    }
    // The server trims labels, so changes to one must be combined under its trimmed name.
    const [addLabels, removeLabels] = [state.addLabels, state.removeLabels].map((labels) =>
      labels?.map((label) => label.trim()),
    );
    const given = Object.fromEntries(
      Object.entries({ ...state, addLabels, removeLabels }).filter(([, value]) => value !== undefined),
    );
    await new Promise<void>((resolve, reject) => {
      const settle = (error?: Error) => (error ? reject(error) : resolve());
      const change = { itemIds: [...itemIds], state: given, send, settle };
      this.#changes.push(change);
      marksOf([change], this.waiting);
      this.context.onChange();
      this.#storing = Promise.all([this.#storing, this.#store(change)]);
      this.sendNow();
    });
  }

  /** Sends what waits, here or in storage, and cuts short any pause after a failure. */
  sendNow(): void {
    this.#pause.abort();
    if (!this.#isSending && !this.#closedBy) void this.#sendAll();
  }

  /** What is stored stays, for the account's next outbox. */
  close(reason: ConnectError): void {
    this.#closedBy = reason;
    this.#drop(this.#changes, () => reason);
    this.#pause.abort();
  }

  async #store(change: Change): Promise<void> {
    const { freshet, storage } = this.context;
    try {
      const accountKey = await freshet.accountKey();
      const { itemIds, state } = change;
      change.accountKey = accountKey;
      if (!change.send) change.key = await storage.addMarks({ accountKey, itemIds, state }).catch(() => undefined);
    } catch (cause) {
      this.#drop([change], () => ConnectError.from(cause));
    }
  }

  async #sendAll(): Promise<void> {
    this.#isSending = true;
    let failures = 0;
    do {
      this.#pause = new AbortController();
      try {
        await this.#sendNext();
        failures = 0;
      } catch (cause) {
        const error = ConnectError.from(cause);
        // A refused token leaves the marks in storage, to be sent once the account has signed in again.
        this.#drop(
          this.#changes.filter((change) => change.send || !canHeal(error)),
          () => error,
        );
        if (this.#changes.length > 0) await sleep(this.context.clock, retryDelay(failures++), this.#pause.signal);
      }
    } while (this.#changes.length > 0);
    this.#isSending = false;
  }

  async #sendNext(): Promise<void> {
    const { storage, onDelivered } = this.context;
    const accountKey = await this.#matchStorage();
    const end = this.#changes.findIndex((change) => change.send || change.accountKey !== accountKey);
    const batch = this.#changes.slice(0, end < 0 ? undefined : Math.max(end, 1));
    if (batch[0]?.accountKey !== accountKey) return;

    const marks = marksOf(batch);
    const refused = new Map<string, ConnectError>();
    if (batch[0].send) {
      // Its failure says nothing of the marks behind it.
      const error = await batch[0].send().then(() => undefined, ConnectError.from);
      if (error) return this.#drop(batch, () => error);
    } else for (const call of callsFor(marks)) await this.#update(accountKey, call, refused);
    for (const id of refused.keys()) marks.delete(id);

    await onDelivered(marks);
    await storage.deleteMarks(batch.flatMap((change) => change.key ?? [])).catch(() => undefined);
    this.#drop(batch, ({ itemIds }) => itemIds.map((id) => refused.get(id)).find(Boolean));
  }

  /** Takes up the marks that a reload or another tab left, and lets go of those that another tab has sent. */
  async #matchStorage(): Promise<string> {
    const { freshet, storage } = this.context;
    await this.#storing;
    const accountKey = await freshet.accountKey();
    const storedBefore = this.#changes.filter((change) => change.key !== undefined);
    const stored = await storage.readMarks(accountKey).catch(() => undefined);
    await this.#storing;

    const isOthers = (change: Change) => (change.accountKey ?? accountKey) !== accountKey;
    this.#drop(this.#changes.filter(isOthers), () => new ConnectError('the account has changed', Code.Unauthenticated));
    if (!stored || this.#closedBy) return accountKey;
    const isAmong = (changes: Change[]) => {
      const keys = new Set(changes.map(({ key }) => key));
      return ({ key }: Change) => keys.has(key);
    };
    const [isStored, isHeld] = [isAmong(stored), isAmong(this.#changes)];
    this.#drop(storedBefore.filter((change) => !isStored(change)));
    const found: Change[] = stored.filter((change) => !isHeld(change));
    if (found.length > 0) {
      const order = ({ key = Number.MAX_SAFE_INTEGER }: Change) => key;
      this.#hold([...found, ...this.#changes].sort((a, b) => order(a) - order(b)));
    }
    return accountKey;
  }

  /** Notes the ids that the server refuses for good. One unknown id fails a whole call, so it is found by halving. */
  async #update(accountKey: string, call: ItemState & { itemIds: string[] }, refused: Map<string, ConnectError>) {
    const { freshet } = this.context;
    const { itemIds } = call;
    if (this.#closedBy) throw this.#closedBy;
    if (accountKey !== (await freshet.accountKey())) throw new ConnectError('the account has changed', Code.Aborted);
    try {
      await freshet.feeds.updateItems(call);
    } catch (cause) {
      const error = ConnectError.from(cause);
      if (canHeal(error) || error.code === Code.Unauthenticated) throw error;
      if (error.code === Code.NotFound && itemIds.length > 1) {
        const halves = [itemIds.slice(0, itemIds.length / 2), itemIds.slice(itemIds.length / 2)];
        for (const half of halves) await this.#update(accountKey, { ...call, itemIds: half }, refused);
      } else for (const id of itemIds) refused.set(id, error);
    }
  }

  #drop(changes: Change[], errorOf?: (change: Change) => ConnectError | undefined): void {
    if (changes.length === 0) return;
    const dropped = new Set(changes);
    this.#hold(this.#changes.filter((change) => !dropped.has(change)));
    for (const change of changes) change.settle?.(errorOf?.(change));
  }

  #hold(changes: Change[]): void {
    this.#changes = changes;
    this.waiting = marksOf(changes);
    this.context.onChange();
  }
}
