import { Budget } from '@freshet/base/budget';
import type { ItemsContext } from '../feed-item.ts';
import { type ChangeBatch, type ReadRequest, readChanges } from './read.ts';

/** Reads the change log for many watchers, a few reads at a time, with accounts taking turns. */
export class ChangeReader {
  readonly #inFlight = new Map<string, Promise<ChangeBatch>>();
  readonly #turns: Budget;

  constructor(private readonly context: ItemsContext & { settings: { databasePoolSize: number } }) {
    this.#turns = new Budget(context.clock, { size: Math.ceil(context.settings.databasePoolSize / 3) });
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

  #readInTurn(request: ReadRequest): Promise<ChangeBatch> {
    return this.#turns.inTurn({ owner: request.selection.accountId }, () => readChanges(this.context, request));
  }
}
