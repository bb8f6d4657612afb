import { closeSync, openSync, readSync, statSync, writeFileSync } from 'node:fs';
import { serialize } from 'node:v8';
import { KB, MB } from '@freshet/base/bytes';
import { CharsetError } from '@freshet/content/charset.ts';
import {
  type ExportedEntry,
  type ExportHead,
  NotAnExportError,
  parseReaderExport,
} from '@freshet/content/feeds/reader-export.ts';
import { keyOf, urlKeyOf } from '@freshet/content/keys.ts';
import type { MarkKeys } from '@freshet/core/items';
import { contentOf, type ItemContent, identify } from '@freshet/core/items/item-content.ts';
import { holds, type ItemState, mergeStates, whyUnfit } from '@freshet/core/items/state/item-state.ts';

// A file is read twice, a piece at a time: to check it and find what it repeats, and then to write it out in batches.

export interface Mark {
  keys: MarkKeys;
  state: ItemState;
  time: number | undefined;
  isPrivate: boolean;
}

/** A file, made ready to save. */
export interface ImportedFile {
  /** The paths of serialised lists: of `Mark`s, and of an `ItemContent` for each of those that is saved, labelled or noted. */
  batches: { marks: string; contents: string }[];
  rejected: number;
  reasons: string[];
}

const PIECE_SIZE = 64 * KB;
/** A batch ends at this many entries, this many of them with content, or this much of the file and of the HTML made from it. */
const BATCH = { entries: 5000, contents: 1000, bytes: 2 * MB };
/** What a file's batches may take on disk. Making relative links whole can grow HTML a hundred times. */
const DISK_ROOM = { least: 16 * MB, timesTheFile: 4, forEachEntry: KB };
const MAX_REASONS = 10;

function* piecesOf(path: string, onPiece?: () => void): Generator<Uint8Array> {
  const file = openSync(path, 'r');
  const piece = Buffer.alloc(PIECE_SIZE);
  try {
    for (let length = readSync(file, piece); length > 0; length = readSync(file, piece)) {
      onPiece?.();
      yield piece.subarray(0, length);
    }
  } finally {
    closeSync(file);
  }
}

/** `place` is the same for entries of one feed and URL, and `name` for an entry that is listed twice. */
function keysOf({ entry, feedUrl }: ExportedEntry) {
  const identity = identify(entry);
  const feedKey = urlKeyOf(feedUrl);
  const place = keyOf(`${feedKey} ${identity.urlKey}`);
  return { identity, feedKey, place, name: keyOf(`${place} ${identity.guidKey} ${identity.titleKey}`) };
}

/** What can be known only of the whole file. */
function survey(path: string) {
  const head: ExportHead = { isOurs: false, isOfStarred: false };
  const names = new Set<number>();
  const entriesAtPlace = new Map<number, number>();
  /** By name: what the listings after the first say. */
  const laterStates = new Map<number, ItemState>();
  const reasons: string[] = [];
  let [count, rejected, hasSaved] = [0, 0, false];
  for (const exported of parseReaderExport(piecesOf(path), head)) {
    count++;
    hasSaved ||= Boolean(exported?.state.saved);
    const problem = exported ? whyUnfit(exported.state) : 'has no link and no guid';
    if (!exported || problem) {
      if (++rejected <= MAX_REASONS) reasons.push(`entry ${count} ${problem}`);
      continue;
    }
    const { place, name } = keysOf(exported);
    if (names.has(name)) laterStates.set(name, mergeStates(laterStates.get(name) ?? exported.state, exported.state));
    else entriesAtPlace.set(place, (entriesAtPlace.get(place) ?? 0) + 1);
    names.add(name);
  }
  return { head, starsAll: head.isOfStarred && !hasSaved, names, entriesAtPlace, laterStates, rejected, reasons };
}

function writeBatches(path: string): ImportedFile {
  const { head, starsAll, names, entriesAtPlace, laterStates, rejected, reasons } = survey(path);
  const batches: ImportedFile['batches'] = [];
  let [marks, contents, bytes] = [[] as Mark[], [] as ItemContent[], 0];
  let room = DISK_ROOM.least + DISK_ROOM.timesTheFile * statSync(path).size + DISK_ROOM.forEachEntry * names.size;
  function write(file: string, list: unknown[]): void {
    const serialised = serialize(list);
    room -= serialised.length;
    if (room < 0) throw new NotAnExportError('grows too large once its relative links are made whole');
    writeFileSync(file, serialised);
  }
  function endBatch(): void {
    const paths = { marks: `${path}.${batches.length}.marks`, contents: `${path}.${batches.length}.contents` };
    write(paths.marks, marks);
    write(paths.contents, contents);
    batches.push(paths);
    [marks, contents, bytes] = [[], [], 0];
  }

  // The head begins empty again, so that each entry is read as it was the first time.
  const headSoFar = { isOurs: false, isOfStarred: false };
  for (const exported of parseReaderExport(
    piecesOf(path, () => (bytes += PIECE_SIZE)),
    headSoFar,
  )) {
    if (!exported || whyUnfit(exported.state)) continue;
    const { identity, feedKey, place, name } = keysOf(exported);
    if (!names.delete(name)) continue;
    const { entry, time, isPrivate } = exported;
    const { urlKey, guidKey, titleKey } = identity;
    const isGuidGlobal = !feedKey || /^(https?|tag|urn):/i.test(entry.guid);
    const isUrlShared = entriesAtPlace.get(place) !== 1;
    const state = mergeStates(exported.state, laterStates.get(name) ?? exported.state);
    if (starsAll) state.saved = state.labels.length === 0;
    const keys = { urlKey, guidKey, titleKey, feedKey, isGuidGlobal, isOnlyInFeed: head.isOurs, isUrlShared };
    marks.push({ keys, state, time, isPrivate });
    if (holds(state)) {
      const content = contentOf(entry, identity);
      contents.push(content);
      bytes += content.contentHtml.length;
    }
    if (marks.length >= BATCH.entries || contents.length >= BATCH.contents || bytes >= BATCH.bytes) endBatch();
  }
  if (marks.length > 0) endBatch();
  return { batches, rejected, reasons };
}

/** An error loses its class on the way out of a thread, so a refusal travels as a value. */
export function readImportedFile(path: string): ImportedFile | { refusal: string } {
  try {
    return writeBatches(path);
  } catch (error) {
    if (error instanceof NotAnExportError) return { refusal: error.message };
    if (error instanceof CharsetError) return { refusal: `${error.message}; save it as UTF-8` };
    throw error;
  }
}
