import { setImmediate } from 'node:timers/promises';
import { SECOND } from '@freshet/clock';
import { type FreeSlots, fullHosts } from './free-slots.ts';
import { type Job, type JobContext, logFailure } from './job.ts';

interface WorkerOptions<Task> {
  name: string;
  capacity: number;
  perHost: number;
  /** Leases tasks in the database, which is the queue itself. */
  claim(slots: FreeSlots): Promise<Task[]>;
  work(task: Task): Promise<void>;
  onIdle?(): void;
}

/** How soon work is noticed that fell due, or that another copy queued. */
const TICK = SECOND;

/** Keeps up to `capacity` tasks under way, starting the next as each ends, so a slow one holds up only its own slot. */
export class Worker<Task extends { host: string } = { host: string }> implements Job {
  readonly #running = new Map<Task, Promise<void>>();
  readonly #busy = new Map<string, number>();
  readonly #idleWaiters = new Set<() => void>();
  readonly #loop: Promise<void>;
  /** The hosts that were full when a claim last found nothing. Until they change, another would find nothing too. */
  #emptyWithout: string | undefined;
  #wakes = 0;
  #stopped = false;
  #resume = () => {};
  #cancelTick = () => {};

  constructor(
    private readonly context: JobContext,
    private readonly options: WorkerOptions<Task>,
  ) {
    this.#tick();
    this.#loop = this.#run();
  }

  get size(): number {
    return this.#running.size;
  }

  get tasks(): Task[] {
    return [...this.#running.keys()];
  }

  /** Looks for work now. */
  wake(): void {
    this.#wakes++;
    this.#emptyWithout = undefined;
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
    this.#stopped = true;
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
    const { name, capacity, perHost, claim } = this.options;
    while (true) {
      // Tasks end in batches; this lets a whole batch make room before the next claim.
      await setImmediate();
      if (this.#stopped) return;
      const slots = { free: capacity - this.#running.size, perHost, busy: new Map(this.#busy) };
      const without = fullHosts(slots).sort().join();
      if (slots.free === 0 || without === this.#emptyWithout) {
        await this.#rest();
        continue;
      }
      const wakes = this.#wakes;
      const tasks = await claim(slots).catch((error) => void logFailure(this.context.log, name, error));
      for (const task of tasks ?? []) this.#start(task);
      if (!tasks?.length && wakes === this.#wakes) this.#emptyWithout = without;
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
      .work(task)
      .catch((error) => logFailure(this.context.log, this.options.name, error))
      .finally(() => {
        this.#running.delete(task);
        this.#count(task.host, -1);
        this.#resume();
      });
    this.#running.set(task, running);
  }

  #count(host: string, change: number): void {
    const count = (this.#busy.get(host) ?? 0) + change;
    if (count > 0) this.#busy.set(host, count);
    else this.#busy.delete(host);
  }
}
