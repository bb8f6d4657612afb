import { groupBy } from '@freshet/base/collections';
import { combinedKey, isSameApartFromSession } from '@freshet/content/keys.ts';
import type { Identity } from '@freshet/core/items';

// Which stored item an entry is. Within a feed link an item is its URL, helped by its guid; a value that the
// document repeats identifies nothing.

export function identityOf({ urlKey, guidKey, titleKey, textKey, publishedAt, fingerprint }: Identity): Identity {
  return { urlKey, guidKey, titleKey, textKey, publishedAt, fingerprint };
}

/** The URL itself is unknown for a pruned item, and for an entry that is only listed. */
type Matchable = Identity & { url?: string | null };

/** Each is 0 when absent. An untitled entry goes by its text. */
const FIELDS = {
  url: (it: Identity) => it.urlKey,
  guid: (it: Identity) => it.guidKey,
  name: (it: Identity) => it.titleKey || it.textKey,
  text: (it: Identity) => it.textKey,
  date: (it: Identity) => +(it.publishedAt ?? 0),
};

type Field = keyof typeof FIELDS;

interface Rule {
  /** Must be equal in the entry and the item, and together appear once in the document. */
  same: Field[];
  /** The entry must have at least one of these. */
  given?: Field[];
  /** `rivals` is how many stored items have the same values. */
  accepts?(entry: Matchable, item: Matchable, rivals: number): boolean;
}

const agreeOn = (field: Field, a: Identity, b: Identity) =>
  FIELDS[field](a) !== 0 && FIELDS[field](a) === FIELDS[field](b);

const hasNoRival: Rule['accepts'] = (_entry, _item, rivals) => rivals === 1;

/**
 * One of URL and guid matches. Where `other` differs, the title or the date must still be the same: otherwise
 * the publisher has reused the value, as status pages do. Where it is missing, the one that matches decides.
 */
const notReused =
  (other: Field): Rule['accepts'] =>
  (entry, item, rivals) =>
    agreeOn('name', entry, item) ||
    agreeOn('date', entry, item) ||
    (rivals === 1 && !(FIELDS[other](entry) && FIELDS[other](item)));

const witnessesOf = (entry: Identity) => [entry.titleKey, entry.publishedAt, entry.textKey].filter(Boolean).length;

const withoutQuery = (url: string) => url.replace(/[?;][^#]*/, '');

/**
 * Title, date and text are all the same, and the guid or the query is made up for each request. With all three given,
 * any query may differ; with two, only a session.
 */
const differsOnlyByChance: Rule['accepts'] = (entry, item) => {
  const witnesses = witnessesOf(entry);
  if (witnesses < 2) return false;
  if (!entry.url || !item.url) return Boolean(entry.urlKey) === Boolean(item.urlKey);
  return witnesses === 3
    ? withoutQuery(entry.url) === withoutQuery(item.url)
    : isSameApartFromSession(entry.url, item.url);
};

const hasNewSession: Rule['accepts'] = (entry, item) =>
  Boolean(entry.url && item.url && entry.urlKey !== item.urlKey && isSameApartFromSession(entry.url, item.url));

/** Strongest evidence first. Each stored item is given to one entry at most. */
const RULES: Rule[] = [
  { same: ['url', 'guid', 'name', 'date'] },
  { same: ['url', 'guid'], given: ['url', 'guid'], accepts: hasNoRival },
  { same: ['url', 'name', 'date'], given: ['url'] },
  { same: ['guid', 'name', 'date'], given: ['guid'] },
  { same: ['guid'], given: ['guid'], accepts: notReused('url') },
  { same: ['url'], given: ['url'], accepts: notReused('guid') },
  // URL and guid are repeated or missing, so they need a second witness.
  { same: ['url', 'guid', 'name', 'text'], accepts: hasNoRival },
  { same: ['url', 'guid', 'date'], given: ['date'], accepts: hasNoRival },
  { same: ['url', 'guid', 'text'], given: ['text'], accepts: hasNoRival },
  // Neither URL nor guid matches.
  { same: ['name', 'date', 'text'], accepts: differsOnlyByChance },
  { same: ['name', 'date'], given: ['date'], accepts: hasNewSession },
  { same: ['text', 'date'], given: ['date'], accepts: hasNewSession },
];

const valuesOf = (it: Identity, fields: Field[]) => fields.map((field) => FIELDS[field](it)).join();

const groupedBy = <T extends Identity>(all: T[], fields: Field[]) => groupBy(all, (it) => valuesOf(it, fields));

/** Keeps the first of entries that the document lists twice. */
export function withoutRepeats<Entry extends Identity>(entries: Entry[]): Entry[] {
  const seen = new Set<number>();
  return entries.filter((entry) => {
    const key =
      entry.urlKey || entry.guidKey
        ? [entry.urlKey, entry.guidKey, FIELDS.name(entry), FIELDS.date(entry)].reduce(combinedKey)
        : entry.fingerprint;
    return !seen.has(key) && seen.add(key);
  });
}

const hostOf = ({ url }: Matchable) => URL.parse(url ?? '')?.host;

/**
 * The entries that have moved to a new URL and guid: each has the title, date and text of an item that is listed no more.
 * Two show that the feed has moved. One alone needs all three; if the feed lists nothing else, it also needs another
 * host, since such a feed may say the same of each new page.
 */
function movedEntries<Entry extends Matchable, Item extends Matchable>(
  entries: Entry[],
  listed: Identity[],
  unlisted: Item[],
) {
  const same: Field[] = ['name', 'date', 'text'];
  const [inDocument, inStore] = [groupedBy(listed, same), groupedBy(unlisted, same)];
  const twins = entries.flatMap((entry): [Entry, Item][] => {
    const key = valuesOf(entry, same);
    const item = inStore(key)[0];
    return item && inDocument(key).length === 1 && witnessesOf(entry) >= 2 ? [[entry, item]] : [];
  });
  if (twins.length > 1) return twins;
  return twins.filter(
    ([entry, item]) => witnessesOf(entry) === 3 && (listed.length > 1 || hostOf(entry) !== hostOf(item)),
  );
}

/**
 * Finds the stored item of each of `entries`; one without a match is new. `listed` is the whole document,
 * `entries` included, and `stored` must hold every item that shares a URL or guid with one of `entries`.
 */
export function matchEntries<Entry extends Matchable, Item extends Matchable>(
  entries: Entry[],
  listed: Identity[],
  stored: Item[],
  inWindow = entries,
): Map<Entry, Item> {
  const matches = new Map<Entry, Item>();
  const byFingerprint = new Map(stored.map((item) => [item.fingerprint, item]));
  for (const entry of entries) {
    const item = byFingerprint.get(entry.fingerprint);
    if (item) matches.set(entry, item);
  }

  // An item that the document still lists unchanged cannot also be some other entry.
  const unchanged = new Set(listed.map((entry) => entry.fingerprint));
  const unclaimed = new Set(stored.filter((item) => !unchanged.has(item.fingerprint)));
  for (const { same, given, accepts = () => true } of RULES) {
    if (unclaimed.size === 0 || matches.size === entries.length) return matches;
    const inDocument = groupedBy(listed, same);
    const inStore = groupedBy(stored, same);
    for (const entry of entries) {
      if (matches.has(entry) || given?.every((field) => FIELDS[field](entry) === 0)) continue;
      const key = valuesOf(entry, same);
      if (inDocument(key).length !== 1) continue;
      const rivals = inStore(key);
      const item = rivals.find((rival) => unclaimed.has(rival) && accepts(entry, rival, rivals.length));
      if (!item) continue;
      matches.set(entry, item);
      unclaimed.delete(item);
    }
  }
  // A move is the weakest evidence, so it is only taken where the entry would otherwise be stored twice.
  const unmatched = inWindow.filter((entry) => !matches.has(entry));
  return new Map([...matches, ...movedEntries(unmatched, listed, [...unclaimed])]);
}
