import { create, fromJson, type JsonObject, type JsonValue, toJson } from '@bufbuild/protobuf';
import { timestampMs } from '@bufbuild/protobuf/wkt';
import { ConnectError } from '@connectrpc/connect';
import { MAX_PAGE_SIZE } from '@freshet/base/contract';
import { type ErrorDetail, ErrorDetailSchema, type FeedItem, FeedItemSchema } from '@freshet/proto';

// What a program needs to know of the messages that the server sends.

/**
 * An item's time in milliseconds since the epoch, as `freshnessOf` and `isExpired` take it: the earlier of
 * `publishedAt` and `fetchedAt`. The server states it in `time`; an item with none of the three gives Infinity.
 */
export function timeOf({ time, publishedAt, fetchedAt }: FeedItem): number {
  if (time) return timestampMs(time);
  return Math.min(...[publishedAt, fetchedAt].map((stamp) => (stamp ? timestampMs(stamp) : Infinity)));
}

/** An item as the API's JSON has it, ready for `JSON.stringify`, which throws on the item's own BigInts. */
export function itemToJson(item: FeedItem): JsonObject {
  return toJson(FeedItemSchema, item) as JsonObject;
}

/** The reverse of `itemToJson`. It also reads a webhook's items, and passes over fields of newer servers. */
export function itemFromJson(json: JsonValue): FeedItem {
  return fromJson(FeedItemSchema, json, { ignoreUnknownFields: true });
}

/** Why a call failed. The reason is UNSPECIFIED when the error is not the server's, as when it could not be reached. */
export const errorDetailOf = (error: unknown): ErrorDetail =>
  ConnectError.from(error).findDetails(ErrorDetailSchema)[0] ?? create(ErrorDetailSchema);

/** Every page of a list, each fetched when the loop reaches it. A page holds 200 unless `start` says otherwise. */
export async function* pagesOf<Page extends { nextPageToken: string }>(
  start: { pageSize?: number; pageToken?: string },
  fetchPage: (paging: { pageSize: number; pageToken: string }, isFirst: boolean) => Promise<Page>,
): AsyncGenerator<Page, void> {
  const pageSize = start.pageSize || MAX_PAGE_SIZE;
  let page = await fetchPage({ pageSize, pageToken: start.pageToken ?? '' }, true);
  yield page;
  while (page.nextPageToken) {
    page = await fetchPage({ pageSize, pageToken: page.nextPageToken }, false);
    yield page;
  }
}
