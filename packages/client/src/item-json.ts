import { fromJson, type JsonObject, type JsonValue, toJson } from '@bufbuild/protobuf';
import { type FeedItem, FeedItemSchema } from '@freshet/proto';

/** An item as the API's JSON has it, ready for `JSON.stringify`, which throws on the item's own BigInts. */
export function itemToJson(item: FeedItem): JsonObject {
  return toJson(FeedItemSchema, item) as JsonObject;
}

/** The reverse of `itemToJson`. It also reads a webhook's items, and passes over fields of newer servers. */
export function itemFromJson(json: JsonValue): FeedItem {
  return fromJson(FeedItemSchema, json, { ignoreUnknownFields: true });
}
