// A body that its receiver has refused as too large is sent in parts. It stays stored whole, less the parts delivered.

/** A message's lists, in the order in which a receiver applies them. Parts keep to it, so they add up to the same. */
const LISTS = ['removedItemIds', 'removedFeedLinkIds', 'markedReadFeedLinkIds', 'items', 'updatedItems'] as const;

type Item = { id: string; feedLinkId: string } & Record<string, unknown>;
type Entry = { list: (typeof LISTS)[number]; value: string | Item };

interface Body {
  type: string;
  timestamp: string;
  /** The item that this body begins with, if that was too large to send whole. */
  shortenedItemId?: string;
  data: { cursor?: string; expiredItemIds?: string[] } & Partial<Record<Entry['list'], Entry['value'][]>>;
}

/** What is left to deliver, and how many of its entries the next request carries. Null is all. */
interface Pending {
  pendingBody: string;
  pendingPartSize: number | null;
}

const entriesOf = ({ data }: Body) =>
  LISTS.flatMap((list) => (data[list] ?? []).map((value): Entry => ({ list, value })));

/** The data of a message that has just these of the body's entries, and no cursor. */
function dataWith(body: Body, entries: Entry[]): Body['data'] {
  const data: Body['data'] = {};
  for (const { list, value } of entries) {
    data[list] ??= [];
    data[list].push(value);
  }
  const expiredItemIds = body.data.expiredItemIds?.filter((id) => data.removedItemIds?.includes(id));
  return expiredItemIds?.length ? { ...data, expiredItemIds } : data;
}

/** The body to send next, and what is left after it. Only the first has `replay`, and only the last the cursor. */
export function nextPart({ pendingId, pendingBody, pendingPartSize }: Pending & { pendingId: string }) {
  if (pendingPartSize === null) return { body: pendingBody };
  const whole: Body = JSON.parse(pendingBody);
  const { type, timestamp, shortenedItemId } = whole;
  const entries = entriesOf(whole);
  if (entries.length <= pendingPartSize) return { body: pendingBody, shortenedItemId };
  const later = { ...dataWith(whole, entries.slice(pendingPartSize)), cursor: whole.data.cursor };
  return {
    body: JSON.stringify({ ...whole, data: dataWith(whole, entries.slice(0, pendingPartSize)) }),
    shortenedItemId,
    rest: JSON.stringify({ type, timestamp, previousId: pendingId, data: later }),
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
  const whole: Body = JSON.parse(pendingBody);
  const entries = entriesOf(whole);
  const size = Math.min(pendingPartSize ?? Infinity, entries.length);
  if (size > 1) return { pendingBody, pendingPartSize: Math.ceil(size / 2) };
  const [first, ...later] = entries;
  const value = typeof first?.value === 'object' ? shorten(first.value) : undefined;
  if (!first || !value) return undefined;
  const data = { ...dataWith(whole, [{ ...first, value }, ...later]), cursor: whole.data.cursor };
  return { pendingBody: JSON.stringify({ ...whole, shortenedItemId: value.id, data }), pendingPartSize: 1 };
}
