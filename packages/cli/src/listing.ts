import type { DescMessage, MessageShape } from '@bufbuild/protobuf';
import { pagesOf } from '@freshet/client';
import { note, print, printJson, printTable } from './terminal/output.ts';
import type { Column } from './terminal/table.ts';

export interface Listing<Schema extends DescMessage> {
  schema: Schema;
  columns: Column<MessageShape<Schema>>[];
  /** Said when there is nothing to list. */
  whenEmpty: string;
  /** Sentences about a row, printed under the table. */
  remarks?(row: MessageShape<Schema>): string[];
}

/** Prints messages as JSON lines while they come, or as a table once all have. */
export async function printListing<Schema extends DescMessage>(
  { schema, columns, whenEmpty, remarks = () => [] }: Listing<Schema>,
  messages: AsyncIterable<MessageShape<Schema>>,
  { json }: { json?: true },
): Promise<void> {
  const rows: MessageShape<Schema>[] = [];
  for await (const message of messages) {
    if (json) printJson(schema, message);
    else rows.push(message);
  }
  if (json) return;
  if (rows.length === 0) return note(whenEmpty);
  printTable(columns, rows);
  const lines = rows.flatMap(remarks);
  if (lines.length > 0) print();
  for (const line of lines) print(line);
}

/** The rows of every page of a list RPC. */
export async function* rowsOf<Page extends { nextPageToken: string }, Row>(
  list: (paging: { pageSize: number; pageToken: string }) => Promise<Page>,
  rows: (page: Page) => Row[],
): AsyncGenerator<Row> {
  for await (const page of pagesOf({}, (paging) => list(paging))) yield* rows(page);
}
