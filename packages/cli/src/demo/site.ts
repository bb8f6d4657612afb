import type { Picture } from './pictures.ts';

export interface Entry {
  slug: string;
  /** How long before the demo's start it was published. */
  hoursAgo: number;
  title: string;
  summary: string;
  paragraphs: string[];
  picture: Picture;
  /** Makes it a podcast's episode, of this length. */
  seconds?: number;
}

/** An imaginary publication. Its places and events are invented, and it names no people. */
export interface Site {
  slug: string;
  title: string;
  tagline: string;
  language: 'en' | 'ja';
  channels: string[];
  icon: Picture;
  format: 'rss' | 'atom' | 'json';
  /** When false, an entry's picture can be found only through its page's og:image. */
  hasPicturesInFeed: boolean;
  entries: Entry[];
}

/** A site as it is being served. */
export interface Publication extends Site {
  url: string;
  feedUrl: string;
  iconUrl: string;
  /** Newest first. */
  posts: Post[];
}

export interface Post extends Entry {
  url: string;
  pictureUrl: string;
  audioUrl: string;
  publishedAt: Date;
}
