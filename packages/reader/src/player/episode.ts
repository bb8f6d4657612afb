import type { Enclosure, FeedItem } from '@freshet/client';

/** An item that can be listened to. */
export interface Episode {
  item: FeedItem;
  url: string;
  /** As the feed states it; 0 when it does not. */
  seconds: number;
}

/** Many feeds state no type, or a vague one. */
const isAudio = ({ url, mediaType }: Enclosure) =>
  mediaType.startsWith('audio/') || /\.(mp3|m4a|aac|oga|ogg|opus)([?#]|$)/i.test(url);

export function episodeOf(item: FeedItem): Episode | undefined {
  const audio = item.enclosures.find(isAudio);
  return audio && { item, url: audio.url, seconds: Number(audio.duration?.seconds ?? 0) };
}
