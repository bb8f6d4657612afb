import type { Enclosure, FeedItem } from '@freshet/client';
import { load, save } from '../state/storage.ts';

/** An item that can be listened to, in plain JSON so that it can be kept through a reload. */
export interface Episode {
  item: Pick<FeedItem, 'id' | 'title' | 'description' | 'feedLinkId' | 'feedTitle' | 'ogImageProxyUrl'>;
  url: string;
  /** As the feed states it; 0 when it does not. */
  seconds: number;
}

/** Many feeds state no type, or a vague one. */
const isAudio = ({ url, mediaType }: Enclosure) =>
  mediaType.startsWith('audio/') || /\.(mp3|m4a|aac|oga|ogg|opus)([?#]|$)/i.test(url);

export function episodeOf(item: FeedItem): Episode | undefined {
  const audio = item.enclosures.find(isAudio);
  const { id, title, description, feedLinkId, feedTitle, ogImageProxyUrl } = item;
  return (
    audio && {
      item: { id, title, description, feedLinkId, feedTitle, ogImageProxyUrl },
      url: audio.url,
      seconds: Number(audio.duration?.seconds ?? 0),
    }
  );
}

const MAX_REMEMBERED = 50;

/** The latest comes last. */
const loadPositions = () => load<[itemId: string, seconds: number][]>('positions') ?? [];

/** Where listening to an episode stopped, in this browser. */
export function positionOf(itemId: string): number {
  return new Map(loadPositions()).get(itemId) ?? 0;
}

export function rememberPosition(itemId: string, seconds: number): void {
  const others = loadPositions().filter(([id]) => id !== itemId);
  save('positions', [...others, [itemId, seconds]].slice(-MAX_REMEMBERED));
}
