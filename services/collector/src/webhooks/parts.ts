// A body that its receiver has refused as too large is sent in parts. It stays stored whole, less the parts delivered.

/** A message's lists, in the order in which a receiver applies them. Parts keep to it, so they add up to the same. */
const LISTS = ['removedItemIds', 'removedFeedLinkIds', 'markedReadFeedLinkIds', 'items', 'updatedItems'] as const;

type Item = { id: string; feedLinkId: string } & Record<string, unknown>;
type Entry = { list: (typeof LISTS)[number]; value: string | Item };

interface Body {
  previousId?: string;
  data: { cursor?: string; expiredItemIds?: string[] } & Partial<Record<Entry['list'], Entry['value'][]>>;
  /** The item that this body begins with, if that was too large to send whole. */
  shortenedItemId?: string;
  /** Tells the receiver to drop all that it holds, so only the first part has it. */
  replay?: true;
}

/** What is left to deliver, and how many of its entries the next request carries. Null is all. */
interface Pending {
  pendingBody: string;
  pendingPartSize: number | null;
}

function parseBody(text: string) {
  const { data, shortenedItemId, replay, ...envelope }: Body = JSON.parse(text);
  const entries = LISTS.flatMap((list) => (data[list] ?? []).map((value): Entry => ({ list, value })));
  return { envelope, shortenedItemId, replay, entries, cursor: data.cursor, expired: new Set(data.expiredItemIds) };
}

function writeBody(parsed: ReturnType<typeof parseBody>): string {
  const { envelope, shortenedItemId, replay, entries, cursor, expired } = parsed;
  const data: Body['data'] = {};
  for (const { list, value } of entries) {
    data[list] ??= [];
    data[list].push(value);
  }
  const expiredItemIds = [...expired].filter((id) => data.removedItemIds?.includes(id));
  if (expiredItemIds.length > 0) data.expiredItemIds = expiredItemIds;
  return JSON.stringify({ ...envelope, shortenedItemId, replay, data: { ...data, cursor } });
}

/** The body to send next, and what is left after it. Only the last part has the cursor, which stands for them all. */
export function nextPart({ pendingId, pendingBody, pendingPartSize }: Pending & { pendingId: string }) {
  if (pendingPartSize === null) return { body: pendingBody };
  const whole = parseBody(pendingBody);
  const [first, later] = [whole.entries.slice(0, pendingPartSize), whole.entries.slice(pendingPartSize)];
  const isLast = later.length === 0;
  const envelope = { ...whole.envelope, previousId: pendingId };
  return {
    body: writeBody({ ...whole, entries: first, cursor: isLast ? whole.cursor : undefined }),
    shortenedItemId: whole.shortenedItemId,
    rest: isLast
      ? undefined
      : writeBody({ ...whole, envelope, entries: later, shortenedItemId: undefined, replay: undefined }),
  };
}

/** First the content goes, and then all but the ids. */
function shorten(item: Item): Item | undefined {
  const { contentHtml: _html, contentText: _text, contentMarkdown: _markdown, ...withoutContent } = item;
  const forms = [withoutContent, { id: item.id, feedLinkId: item.feedLinkId }];
  return forms.find((form) => Object.keys(form).length < Object.keys(item).length);
}

/** Halves the next part, or shortens its only item. Undefined when it can get no smaller. */
export function withSmallerPart({ pendingBody, pendingPartSize }: Pending): Pending | undefined {
  const whole = parseBody(pendingBody);
  const size = Math.min(pendingPartSize ?? Infinity, whole.entries.length);
  if (size > 1) return { pendingBody, pendingPartSize: Math.ceil(size / 2) };
  const [first, ...later] = whole.entries;
  const value = typeof first?.value === 'object' ? shorten(first.value) : undefined;
  if (!first || !value) return undefined;
  const entries = [{ ...first, value }, ...later];
  return { pendingBody: writeBody({ ...whole, entries, shortenedItemId: value.id }), pendingPartSize: 1 };
}
