import { SECOND, within } from '@freshet/base/clock';
import { type Attributes, inSpan, tracer } from '@freshet/base/tracing';
import { logFailure, type WakeableJob, whenWoken } from './job.ts';
import type { IsDue, QueueContext } from './lookout.ts';

/** A task's place among those under way. */
export interface Slot {
  /** Awaits another host's answer. If that stalls, the slot is lent to another task meanwhile. */
  waitFor<T>(answer: Promise<T>): Promise<T>;
}

export interface WorkerOptions<Task> {
  name: string;
  capacity: number;
  /** How many stalled tasks may wait beyond the capacity. None by default. */
  maxStalled?: number;
  /** The least time between claims, so that each fills several slots. None by default. */
  claimSpacing?: number;
  /** No claim is made for fewer slots than this. One by default. */
  minClaim?: number;
  /** The most tasks that the next claim may take, however many slots are free. */
  maxClaim?(): number;
  /** The hosts and accounts that have had their share. Without this, the end of any task may make another ready. */
  whoIsFull?(): (string | number)[];
  isDue: IsDue;
  /** Leases up to `count` tasks in the database, which is the queue itself. */
  claim(count: number): Promise<Task[]>;
  work(task: Task, slot: Slot): Promise<void>;
  /** The trace that a task continues, if any, and what its span says of it. */
  traceOf?(task: Task): { traceparent: string | undefined; attributes: Attributes };
  onIdle?(): void;
}

const STALLED_AFTER = SECOND / 2;
/**
 * After so large a claim, the next waits for half of the answers, or this long. Hosts that answer at once would
 * otherwise fill every slot with a socket and a body that only wait for this thread.
 */
const BURST = { size: 32, wait: 50 };
/** What is due while tasks are under way is mostly what had to be passed over, so the lookout wakes no more often. */
const WAKE_WHILE_BUSY = SECOND;

/** Keeps up to `capacity` tasks under way, starting the next as each ends, so a slow one holds up only its own slot. */
export class Worker<Task> implements WakeableJob {
  readonly #running = new Map<Task, Promise<void>>();
  readonly #stalled = new Set<Task>();
  readonly #claiming: WakeableJob;
  /**
   * Who was full when a claim last found nothing. Until that changes, another would find nothing too. It starts as if
   * one had, since the lookout's first look tells all workers for less.
   */
  #fullAtEmptyClaim: string | undefined = '[]';
  #onAnswer = () => {};
  #wakes = 0;
  #wokenAt = 0;

  constructor(
    private readonly context: QueueContext,
    private readonly options: WorkerOptions<Task>,
  ) {
    this.#claiming = whenWoken(context, options.name, options.claimSpacing ?? 0, () => this.#fillSlots());
    context.lookout.watch(this, (now) =>
      this.#running.size > 0 && now - this.#wokenAt < WAKE_WHILE_BUSY ? undefined : options.isDue(now),
    );
  }

  /** How many tasks are under way and not stalled. */
  get activeCount(): number {
    return this.#running.size - this.#stalled.size;
  }

  get tasks(): Task[] {
    return [...this.#running.keys()];
  }

  wake(): void {
    this.#wakes++;
    this.#wokenAt = this.context.clock.now();
    this.#fullAtEmptyClaim = undefined;
    this.#claiming.wake();
  }

  async stop(): Promise<void> {
    await this.#claiming.stop();
    await Promise.all(this.#running.values());
    this.options.onIdle?.();
  }

  async #fillSlots(): Promise<void> {
    const { capacity, maxStalled = 0, minClaim = 1, maxClaim, whoIsFull, claim, onIdle } = this.options;
    const unused = capacity + Math.min(this.#stalled.size, maxStalled) - this.#running.size;
    const count = Math.min(unused, maxClaim?.() ?? Infinity);
    const full = JSON.stringify(whoIsFull?.().sort() ?? []);
    if (count >= minClaim && full !== this.#fullAtEmptyClaim) {
      const wakes = this.#wakes;
      const tasks = await claim(count);
      for (const task of tasks) this.#start(task);
      if (tasks.length > 0) this.#claiming.wake();
      else if (wakes === this.#wakes) this.#fullAtEmptyClaim = full;
      if (maxStalled > 0 && tasks.length >= BURST.size) await this.#awaitAnswers(tasks.length / 2);
    }
    if (this.#running.size === 0) onIdle?.();
  }

  async #awaitAnswers(count: number): Promise<void> {
    let left = count;
    const answered = new Promise<void>((resolve) => {
      this.#onAnswer = () => --left <= 0 && resolve();
    });
    await within(this.context.clock, BURST.wait, answered);
  }

  #start(task: Task): void {
    const { name, work, traceOf, whoIsFull } = this.options;
    const { traceparent, attributes } = (tracer && traceOf?.(task)) ?? {};
    const span = tracer?.startWork('consumer', name, { traceparent }, attributes);
    const running = inSpan(span, () => work(task, { waitFor: (answer) => this.#waitFor(task, answer) }))
      .catch((error) => logFailure(this.context.log, name, error))
      .finally(() => {
        this.#running.delete(task);
        if (whoIsFull) this.#claiming.wake();
        else this.wake();
        this.context.lookout.noteWork();
      });
    this.#running.set(task, running);
  }

  #waitFor<T>(task: Task, answer: Promise<T>): Promise<T> {
    const cancel = this.context.clock.after(STALLED_AFTER, () => {
      this.#stalled.add(task);
      this.#claiming.wake();
    });
    return answer.finally(() => {
      cancel();
      this.#onAnswer();
      this.#stalled.delete(task);
    });
  }
}
