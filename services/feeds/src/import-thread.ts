import { serialize } from 'node:v8';
import { CharsetError } from '@freshet/content/charset.ts';
import { type ExportedEntry, NotAnExportError, parseReaderExport } from '@freshet/content/feeds/reader-export.ts';
import { urlKeyOf } from '@freshet/content/keys.ts';
import type { MarkKeys } from '@freshet/core/items';
import { contentOf, identify } from '@freshet/core/items/item-content.ts';
import { holds, type ItemState, mergeStates, whyUnfit } from '@freshet/core/items/state/item-state.ts';

export interface Mark {
  keys: MarkKeys;
  state: ItemState;
  time: number | undefined;
}

/** A file, made ready to save. */
export interface ImportedFile {
  /** The entries that are saved, labelled or noted, oldest first, in batches with their serialised `ItemContent`s. */
  held: { marks: Mark[]; contents: Uint8Array }[];
  others: Mark[];
  rejected: number;
  reasons: string[];
}

const BATCH = 500;
const MAX_REASONS = 10;

function readFile(bytes: Uint8Array): ImportedFile {
  const { isOurs, entries } = parseReaderExport(bytes);
  const reasons: string[] = [];
  const distinct = new Map<string, Mark & Pick<ExportedEntry, 'entry'>>();
  const entriesAtUrl = new Map<string, number>();
  const placeOf = (keys: MarkKeys) => `${keys.feedKey} ${keys.urlKey}`;
  for (const [index, exported] of entries.entries()) {
    const problem = exported ? whyUnfit(exported.state) : 'has no link and no guid';
    if (!exported || problem) {
      reasons.push(`entry ${index + 1} ${problem}`);
      continue;
    }
    const { entry, feedUrl, state, time } = exported;
    const { urlKey, guidKey, titleKey } = identify(entry);
    const feedKey = urlKeyOf(feedUrl);
    const isGuidGlobal = !feedKey || /^(https?|tag|urn):/i.test(entry.guid);
    const keys = { urlKey, guidKey, titleKey, feedKey, isGuidGlobal, isOnlyInFeed: isOurs, isUrlShared: false };
    const name = `${placeOf(keys)} ${guidKey} ${titleKey}`;
    const twin = distinct.get(name);
    if (twin) twin.state = mergeStates(twin.state, state);
    else {
      distinct.set(name, { keys, state, time, entry });
      entriesAtUrl.set(placeOf(keys), (entriesAtUrl.get(placeOf(keys)) ?? 0) + 1);
    }
  }

  const marks = [...distinct.values()].sort((a, b) => (a.time ?? 0) - (b.time ?? 0));
  for (const { keys } of marks) keys.isUrlShared = entriesAtUrl.get(placeOf(keys)) !== 1;
  const withoutEntry = ({ keys, state, time }: Mark) => ({ keys, state, time });
  const heldMarks = marks.filter((mark) => holds(mark.state));
  const held: ImportedFile['held'] = [];
  for (let start = 0; start < heldMarks.length; start += BATCH) {
    const batch = heldMarks.slice(start, start + BATCH);
    // As shared bytes, they are not copied to the main thread, and stay out of its heap until their turn.
    const serialised = serialize(batch.map(({ entry }) => contentOf(entry, identify(entry))));
    const contents = new Uint8Array(new SharedArrayBuffer(serialised.length));
    contents.set(serialised);
    held.push({ marks: batch.map(withoutEntry), contents });
  }
  const others = marks.filter((mark) => !holds(mark.state)).map(withoutEntry);
  return { held, others, rejected: reasons.length, reasons: reasons.slice(0, MAX_REASONS) };
}

/** An error loses its class on the way out of a thread, so a refusal travels as a value. */
export function readImportedFile(bytes: Uint8Array): ImportedFile | { refusal: string } {
  try {
    return readFile(bytes);
  } catch (error) {
    if (error instanceof NotAnExportError) return { refusal: error.message };
    if (error instanceof CharsetError)
      return { refusal: `${error.message}; it is cut short, or must be saved as UTF-8` };
    throw error;
  }
}
