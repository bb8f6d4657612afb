import type { ItemsContext } from '../feed-item.ts';
import { type ChangeBatch, type ReadRequest, readChanges } from './read.ts';

/** Reads the change log for many watchers, a few reads at a time, with accounts taking turns. */
export class ChangeReader {
  readonly #inFlight = new Map<string, Promise<ChangeBatch>>();
  /** The reads that wait, by account. The first account is next, and then goes to the back. */
  readonly #waiting = new Map<number, (() => void)[]>();
  #freeTurns: number;

  constructor(private readonly context: ItemsContext & { settings: { databasePoolSize: number } }) {
    this.#freeTurns = Math.ceil(context.settings.databasePoolSize / 3);
  }

  /** Watchers with the same selection that stand at the same place share one read. */
  read(request: ReadRequest): Promise<ChangeBatch> {
    const { position, origin } = request.cursor;
    const shared = { ...request, cursor: { ...request.cursor, origin: Math.max(origin, position) } };
    const key = JSON.stringify(shared);
    const reading = this.#inFlight.get(key) ?? this.#readInTurn(shared).finally(() => this.#inFlight.delete(key));
    this.#inFlight.set(key, reading);
    return reading;
  }

  async #readInTurn(request: ReadRequest): Promise<ChangeBatch> {
    await this.#takeTurn(request.selection.accountId);
    try {
      return await readChanges(this.context, request);
    } finally {
      this.#passTurn();
    }
  }

  async #takeTurn(accountId: number): Promise<void> {
    if (this.#freeTurns > 0) return void this.#freeTurns--;
    const queue = this.#waiting.get(accountId) ?? [];
    this.#waiting.set(accountId, queue);
    await new Promise<void>((resolve) => queue.push(resolve));
  }

  #passTurn(): void {
    const [next] = this.#waiting;
    if (!next) return void this.#freeTurns++;
    const [accountId, queue] = next;
    queue.shift()?.();
    this.#waiting.delete(accountId);
    if (queue.length > 0) this.#waiting.set(accountId, queue);
  }
}
