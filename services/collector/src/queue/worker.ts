import { setImmediate } from 'node:timers/promises';
import { SECOND, sleep } from '@freshet/base/clock';
import { type FreeSlots, fullHosts } from './free-slots.ts';
import { type Job, type JobContext, logFailure } from './job.ts';

/** A task's place among those under way. */
export interface Slot {
  /** Awaits another host's answer. If that stalls, the slot is lent to another task meanwhile. */
  waitFor<T>(answer: Promise<T>): Promise<T>;
}

interface WorkerOptions<Task> {
  name: string;
  capacity: number;
  perHost: number;
  /** How many stalled tasks may wait beyond the capacity. None by default. */
  maxStalled?: number;
  /** A pause after each claim, so that the next one fills several slots. None by default. */
  claimInterval?: number;
  /** No claim is made for fewer slots than this. One by default. */
  minClaim?: number;
  /** The most tasks that the next claim may take, however many slots are free. */
  maxClaim?(): number;
  /** Leases tasks in the database, which is the queue itself. */
  claim(slots: FreeSlots): Promise<Task[]>;
  work(task: Task, slot: Slot): Promise<void>;
  onIdle?(): void;
}

/** How soon work is noticed that fell due, or that another copy queued. */
const TICK = SECOND;
const STALLED_AFTER = SECOND / 2;

/** Keeps up to `capacity` tasks under way, starting the next as each ends, so a slow one holds up only its own slot. */
export class Worker<Task extends { host: string } = { host: string }> implements Job {
  readonly #running = new Map<Task, Promise<void>>();
  readonly #stalled = new Set<Task>();
  readonly #busy = new Map<string, number>();
  readonly #idleWaiters = new Set<() => void>();
  readonly #stopping = new AbortController();
  readonly #loop: Promise<void>;
  /** The hosts that were full when a claim last found nothing. Until they change, another would find nothing too. */
  #fullHostsAtEmptyClaim: string | undefined;
  #wakes = 0;
  #resume = () => {};
  #cancelTick = () => {};

  constructor(
    private readonly context: JobContext,
    private readonly options: WorkerOptions<Task>,
  ) {
    this.#tick();
    this.#loop = this.#run();
  }

  /** How many tasks are under way and not stalled. */
  get activeCount(): number {
    return this.#running.size - this.#stalled.size;
  }

  get tasks(): Task[] {
    return [...this.#running.keys()];
  }

  /** Looks for work now. */
  wake(): void {
    this.#wakes++;
    this.#fullHostsAtEmptyClaim = undefined;
    this.#resume();
  }

  /** Resolves when this copy next runs out of work, or after `ms`. */
  nextIdle(ms: number): Promise<void> {
    return new Promise((resolve) => {
      const done = () => {
        cancel();
        this.#idleWaiters.delete(done);
        resolve();
      };
      const cancel = this.context.clock.after(ms, done);
      this.#idleWaiters.add(done);
    });
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    this.#cancelTick();
    this.#resume();
    await this.#loop;
    await Promise.all(this.#running.values());
    this.options.onIdle?.();
  }

  #tick(): void {
    this.wake();
    this.#cancelTick = this.context.clock.after(TICK, () => this.#tick());
  }

  async #run(): Promise<void> {
    const { name, capacity, perHost, maxStalled = 0, minClaim = 1, maxClaim, claimInterval, claim } = this.options;
    while (true) {
      // Tasks end in batches; this lets a whole batch free its slots before the next claim.
      await setImmediate();
      if (this.#stopping.signal.aborted) return;
      const unused = capacity + Math.min(this.#stalled.size, maxStalled) - this.#running.size;
      const free = Math.min(unused, maxClaim?.() ?? Infinity);
      const slots = { free, perHost, busy: new Map(this.#busy) };
      const full = JSON.stringify(fullHosts(slots).sort());
      if (free < minClaim || full === this.#fullHostsAtEmptyClaim) {
        await this.#rest();
        continue;
      }
      const wakes = this.#wakes;
      const tasks = await claim(slots).catch((error) => void logFailure(this.context.log, name, error));
      for (const task of tasks ?? []) this.#start(task);
      if (!tasks?.length && wakes === this.#wakes) this.#fullHostsAtEmptyClaim = full;
      if (claimInterval) await sleep(this.context.clock, claimInterval, this.#stopping.signal);
    }
  }

  #rest(): Promise<void> {
    if (this.#running.size === 0) {
      this.options.onIdle?.();
      for (const done of this.#idleWaiters) done();
    }
    return new Promise((resolve) => {
      this.#resume = resolve;
    });
  }

  #start(task: Task): void {
    this.#count(task.host, 1);
    const running = this.options
      .work(task, { waitFor: (answer) => this.#waitFor(task, answer) })
      .catch((error) => logFailure(this.context.log, this.options.name, error))
      .finally(() => {
        this.#running.delete(task);
        this.#count(task.host, -1);
        this.#resume();
      });
    this.#running.set(task, running);
  }

  #waitFor<T>(task: Task, answer: Promise<T>): Promise<T> {
    const cancel = this.context.clock.after(STALLED_AFTER, () => {
      this.#stalled.add(task);
      this.#resume();
    });
    return answer.finally(() => {
      cancel();
      this.#stalled.delete(task);
    });
  }

  #count(host: string, change: number): void {
    const count = (this.#busy.get(host) ?? 0) + change;
    if (count > 0) this.#busy.set(host, count);
    else this.#busy.delete(host);
  }
}
