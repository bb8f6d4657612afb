import type { Picture } from './pictures/picture.ts';

export interface Story {
  slug: string;
  /** How long before the demo's start it was published. */
  hoursAgo: number;
  title: string;
  summary: string;
  paragraphs: string[];
  picture: Picture;
}

/** An imaginary publication. Its places and events are invented, and it names no people. */
export interface Site {
  slug: string;
  title: string;
  tagline: string;
  language: 'en' | 'ja';
  channels: string[];
  format: 'rss' | 'atom' | 'json';
  /** When false, a story's picture can be found only through its page's og:image. */
  hasPicturesInFeed: boolean;
  stories: Story[];
}

/** A site as it is being served. */
export interface Publication {
  site: Site;
  url: string;
  feedUrl: string;
  /** Newest first. */
  posts: Post[];
}

export interface Post extends Story {
  url: string;
  pictureUrl: string;
  publishedAt: Date;
}
