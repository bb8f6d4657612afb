/** Raise this when the same bytes would give other entries, so that unchanged feeds are read again. */
export const PARSER_VERSION = 3;

/** The body cannot be read as a feed. The message names the cause. */
export class NotAFeedError extends Error {
  override readonly name = 'NotAFeedError';

  constructor(
    message: string,
    readonly reason: 'NO_FEED' | 'OPML_LIST' = 'NO_FEED',
  ) {
    super(message);
  }
}

/** A feed document in any format. Absent text is '', and every URL is absolute http(s). */
export interface Feed {
  title: string;
  siteUrl: string;
  description: string;
  /** A BCP 47 tag. */
  language: string;
  iconUrl: string;
  /** The WebSub hub, and the topic to ask it for. */
  hubUrl: string;
  selfUrl: string;
  /** Where a podcast says that it has moved. */
  newFeedUrl: string;
  /** The page that has the entries before these. */
  nextUrl: string;
  /** For a feed that was made of a page: the selectors of its posts, unless its JSON-LD gave them. */
  pageRule?: PageRule | undefined;
  /** It is a page or a sitemap. Its order says nothing of its entries' age, and its dates often name only a day. */
  isListing?: boolean;
  ttlMinutes?: number;
  /** Hours of the day, in UTC, in which the publisher asks not to be polled. */
  skipHours: number[];
  /** The document stops in the middle; `entries` holds the whole ones before that. */
  cutShort: boolean;
  /** In document order, repeats included. */
  entries: UnreadEntry[];
  /** The entries that the publisher has withdrawn, and when. */
  deletions: { guid: string; at: number | undefined }[];
}

/** A feed that says nothing of itself. */
export const BARE_FEED: Omit<Feed, 'title' | 'siteUrl' | 'entries'> = {
  description: '',
  language: '',
  iconUrl: '',
  hubUrl: '',
  selfUrl: '',
  newFeedUrl: '',
  nextUrl: '',
  skipHours: [],
  cutShort: false,
  deletions: [],
};

/** CSS selectors: `item` for each post on a page, and the others within it. One that is '' leaves the choice to us. */
export type PageRule = Record<'item' | 'link' | 'title' | 'date', string>;

/** An entry that has so far cost only a hash. */
export interface UnreadEntry {
  /** Entries with the same key read the same, in any document. With 0, that is not known. */
  sourceKey: number;
  /** Undefined for a blank entry. */
  read(): Entry | undefined;
}

/** What it takes to tell which item an entry is, and whether that is wanted. */
export interface Entry {
  guid: string;
  url: string;
  title: string;
  /** Milliseconds since the epoch, in the years 1900 to 9999. */
  publishedAt: number | undefined;
  /** The content before sanitising, or else an enclosure's URL. It tells apart entries that have nothing else. */
  rawText: string;
  /** Changes with anything that reaches the item, but not with comment or view counts. */
  fingerprint: number;
  /** The costly part, for new and changed entries. */
  details(): EntryDetails;
}

export interface EntryDetails {
  /** Plain text: the summary, or else the start of the content. */
  description: string;
  authors: string[];
  categories: string[];
  language: string;
  updatedAt: number | undefined;
  commentsUrl: string;
  /** What an aggregator's entry points at. */
  externalUrl: string;
  episode: Episode | null;
  enclosures: Enclosure[];
  /** Sanitised, with absolute URLs. */
  contentHtml: string;
  /** The plain text of `contentHtml`, without an aggregator's fixed words. */
  contentText: string;
  /** The image that the feed names for this entry; never one from inside the content. */
  imageUrl: string;
  /** How its URLs start that have inherited what may be a key from the feed's path; '' if none has. */
  secretPrefix: string;
}

export interface Enclosure {
  url: string;
  mediaType: string;
  /** 0 when unknown. */
  sizeBytes: number;
  durationMs?: number;
}

/** A number that is not stated is 0. */
export interface Episode {
  season: number;
  number: number;
  transcriptUrl: string;
  chaptersUrl: string;
}
