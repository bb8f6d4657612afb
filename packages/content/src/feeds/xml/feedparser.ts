import FeedParser from 'feedparser';

/** An element in feedparser's output: its text, and its attributes. */
interface ParsedElement {
  '#'?: string;
  '@': Record<string, string | undefined>;
}

type Parsed = FeedParser.Item | FeedParser.Meta;

/** The elements of that name. feedparser gives RSS's own the prefix `rss:`. */
export const elementsOf = (parsed: Parsed, name: string): ParsedElement[] => [parsed[name] ?? []].flat();

/** The texts of the elements with any of these names, by the order of the names. */
export const textsOf = (parsed: Parsed, ...names: string[]): string[] =>
  names.flatMap((name) => elementsOf(parsed, name).flatMap((element) => element['#'] ?? []));

/** feedparser's own `author` is only the first, but it reduces a mailbox to its name. */
export function authorsOf(parsed: Parsed): string[] {
  const hasMailbox = textsOf(parsed, 'rss:author', 'rss:managingeditor').length > 0;
  return hasMailbox && parsed.author ? [parsed.author] : textsOf(parsed, 'dc:creator');
}

/**
 * One document's way through feedparser's stream: its mended channel, then whichever mended entries are asked for.
 * The stream does no I/O, so what is written can be read at once.
 */
export function openFeedparser(channelXml: string) {
  const stream = new FeedParser({ addmeta: false });
  // A fault is thrown by `readItem`. Without a listener it would end the thread as well.
  stream.on('error', () => {});
  // feedparser reads the channel again for each entry until it has a title. Entries may follow it, as in RSS 1.0.
  stream.write(`<rss><channel><title>-</title>${channelXml}</channel>`);
  return {
    meta: stream.meta,
    readItem(entryXml: string): FeedParser.Item {
      stream.write(`<item>${entryXml}</item>`);
      const item = stream.read();
      if (!item) throw new Error('feedparser gave no item for a mended entry');
      return item;
    },
  };
}

export type Feedparser = ReturnType<typeof openFeedparser>;
