import * as database from '@freshet/db';
import { getTableColumns, getTableName, is } from 'drizzle-orm';
import { PgTable } from 'drizzle-orm/pg-core';
import { expect, test } from 'vitest';
import { Keyring } from './keyring.ts';

const [A, B] = ['a1'.repeat(32), 'b2'.repeat(32)];

test.each(['', 'Basic dXNlcg==', '{"x":"ü🌊"}'])(
  'any listed key opens %j, which never seals the same twice',
  (secret) => {
    const keyring = new Keyring([A]);
    expect(keyring.seal(secret)).not.toEqual(keyring.seal(secret));
    expect(new Keyring([B, A.toUpperCase()]).open(keyring.seal(secret))).toBe(secret);
  },
);

test('a secret that is altered, cut or under another key does not open', () => {
  const keyring = new Keyring([A]);
  const sealed = String(keyring.seal('secret'));
  const altered = sealed.slice(0, 42) + (sealed[42] === 'A' ? 'B' : 'A') + sealed.slice(43);
  for (const damaged of [altered, sealed.slice(0, -8), sealed.slice(0, 25)]) {
    expect(() => keyring.open(damaged)).toThrow(/damaged/);
  }
  expect(() => new Keyring([B]).open(sealed)).toThrow(/a key that FRESHET_SECRET_KEYS lacks/);
});

test('every column that is named like a secret is sealed', () => {
  const columns = Object.values(database)
    .filter((table) => is(table, PgTable))
    .flatMap((table) => Object.values(getTableColumns(table)));
  const nameOf = (column) => `${getTableName(column.table)}.${column.name}`;
  const suspects = columns.filter(
    ({ name, dataType }) =>
      dataType !== 'boolean' && /secret(?!_prefix)|password|credential|authorization|header|cookie/.test(name),
  );
  expect(suspects.map(nameOf)).toContain('webhooks.secret');
  expect(database.sealedColumns.map(nameOf)).toEqual(expect.arrayContaining(suspects.map(nameOf)));
});
