import { refusal, unknownId } from '@freshet/base/errors';
import { all, type apiKeys, type Database, type shares, type Transaction, type webhooks } from '@freshet/db';
import { eq, gt, type SQL } from 'drizzle-orm';
import type { Caller } from '../access/index.ts';
import { lockAccount } from '../links/index.ts';
import { parseId } from '../requests.ts';

/** One kind of the things by which an account lets others in: its API keys, shares or webhooks. */
export class Grants {
  constructor(
    private readonly table: typeof apiKeys | typeof shares | typeof webhooks,
    /** `field` is the request's field that holds an id, and `verb` is what ending one is called. */
    private readonly kind: { noun: string; field: string; verb: 'delete' | 'revoke'; max: number },
  ) {}

  /** Runs `insert` if the account may have one more. Calls take turns, or several at once could pass the limit. */
  add<T>(db: Database, { accountId }: Caller, insert: (tx: Transaction) => Promise<T>): Promise<T> {
    const { noun, verb, max } = this.kind;
    return db.transaction(async (tx) => {
      await lockAccount(tx, accountId);
      if ((await tx.$count(this.table, eq(this.table.accountId, accountId))) < max) return insert(tx);
      throw refusal('ACCOUNT_LIMIT', `an account has at most ${max} ${noun}s: ${verb} one first`);
    });
  }

  /** The caller's rows that follow an id, for a page of their list. */
  after({ accountId }: Caller, id: number): SQL {
    return all(eq(this.table.accountId, accountId), gt(this.table.id, id));
  }

  withId({ accountId }: Caller, id: string): SQL {
    return all(eq(this.table.accountId, accountId), eq(this.table.id, parseId(id)));
  }

  unknown(id: string) {
    return unknownId(this.kind.field, `${this.kind.noun} of this account`, id);
  }

  async delete(db: Database, caller: Caller, id: string): Promise<void> {
    const { count } = await db.delete(this.table).where(this.withId(caller, id));
    if (count === 0) throw this.unknown(id);
  }
}
