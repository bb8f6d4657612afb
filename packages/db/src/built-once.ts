import type { Queryable } from './connection.ts';

/** Gives a function that builds a prepared statement the first time that it meets each database or transaction. */
export function builtOnce<Statement>(build: (db: Queryable) => Statement): (db: Queryable) => Statement {
  const built = new WeakMap<Queryable, Statement>();
  return (db) => {
    const statement = built.get(db) ?? build(db);
    built.set(db, statement);
    return statement;
  };
}
