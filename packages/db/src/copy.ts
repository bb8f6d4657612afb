import { finished } from 'node:stream/promises';
import { KB } from '@freshet/base/bytes';
import { getTableName } from 'drizzle-orm';
import type { PgTable } from 'drizzle-orm/pg-core';
import type { Sql } from 'postgres';
import type { Transaction } from './client.ts';
import { columnsOf } from './recordset.ts';

// COPY in PostgreSQL's binary format, which spares both sides the escaping and parsing of large rows.

/** The signature, no flags and no extension. */
const HEADER = Buffer.from('PGCOPY\n\xff\r\n\0\0\0\0\0\0\0\0\0', 'latin1');
const NULL = -1;
const END = -1;
const TEXT_OID = 25;
const POSTGRES_EPOCH = Date.UTC(2000, 0, 1);
const CHUNK_BYTES = 256 * KB;

/** Gathers bytes in chunks, so that nothing is copied to make room. */
class Writer {
  readonly #chunks: Buffer[] = [];
  #chunk = Buffer.from(HEADER);
  #length = HEADER.length;

  #reserve(bytes: number): void {
    if (this.#length + bytes <= this.#chunk.length) return;
    this.#chunks.push(this.#chunk.subarray(0, this.#length));
    this.#chunk = Buffer.allocUnsafe(Math.max(bytes, CHUNK_BYTES));
    this.#length = 0;
  }

  int16(value: number): void {
    this.#reserve(2);
    this.#length = this.#chunk.writeInt16BE(value, this.#length);
  }

  int32(value: number): void {
    this.#reserve(4);
    this.#length = this.#chunk.writeInt32BE(value, this.#length);
  }

  int64Field(value: bigint): void {
    this.int32(8);
    this.#reserve(8);
    this.#length = this.#chunk.writeBigInt64BE(value, this.#length);
  }

  textField(text: string): void {
    this.#reserve(4 + text.length * 3);
    const bytes = text ? this.#chunk.write(text, this.#length + 4) : 0;
    this.#length = this.#chunk.writeInt32BE(bytes, this.#length) + bytes;
  }

  bytesField(bytes: Uint8Array): void {
    this.int32(bytes.length);
    this.#reserve(bytes.length);
    this.#chunk.set(bytes, this.#length);
    this.#length += bytes.length;
  }

  finish(): Buffer[] {
    this.int16(END);
    return [...this.#chunks, this.#chunk.subarray(0, this.#length)];
  }
}

/** How a value of each SQL type is written, with its length first. */
const FIELD_WRITERS: Record<string, (out: Writer, value: never) => void> = {
  boolean: (out, value: boolean) => out.bytesField(Uint8Array.of(Number(value))),
  text: (out, text: string) => out.textField(text),
  bigint: (out, value: number) => out.int64Field(BigInt(value)),
  'timestamp (3) with time zone': (out, time: Date) => out.int64Field(BigInt(+time - POSTGRES_EPOCH) * 1000n),
  // The format's version comes first.
  jsonb: (out, value: unknown) => out.textField(`\x01${JSON.stringify(value)}`),
  tsvector: (out, encoded: Uint8Array) => out.bytesField(encoded),
  integer(out, value: number) {
    out.int32(4);
    out.int32(value);
  },
  'text[]'(out, texts: string[]) {
    // One dimension, no nulls, the elements' type, their number, and the first index.
    const head = [1, 0, TEXT_OID, texts.length, 1];
    out.int32(texts.reduce((bytes, text) => bytes + 4 + Buffer.byteLength(text), 4 * head.length));
    for (const value of head) out.int32(value);
    for (const text of texts) out.textField(text);
  },
};

/** Inserts rows that all have the same fields, in order. A tsvector is given in binary. Needs `ifRoomToCopy`. */
export async function copyRows(tx: Transaction, table: PgTable, rows: Record<string, unknown>[]): Promise<void> {
  const columns = columnsOf(table, rows).map(([field, column]) => {
    const write = FIELD_WRITERS[column.getSQLType()];
    if (!write) throw new Error(`copyRows cannot write ${column.getSQLType()}`);
    return { field, name: `"${column.name}"`, write };
  });
  const out = new Writer();
  for (const row of rows) {
    out.int16(columns.length);
    for (const { field, write } of columns) {
      const value = row[field] ?? null;
      if (value === null) out.int32(NULL);
      else write(out, value as never);
    }
  }

  // Drizzle has no COPY, so this goes to the driver's side of the transaction.
  const { client } = tx._.session as unknown as { client: Sql };
  const names = columns.map(({ name }) => name).join();
  const stream = await client.unsafe(`copy "${getTableName(table)}" (${names}) from stdin (format binary)`).writable();
  for (const chunk of out.finish()) stream.write(chunk);
  await finished(stream.end());
}
