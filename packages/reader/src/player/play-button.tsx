import type { FeedItem } from '@freshet/client';
import { Icon } from '../ui/icon.tsx';
import { playingTime } from '../words/format.ts';
import { usePlayer } from './context.ts';
import { episodeOf } from './episode.ts';

/** Plays or pauses an item's audio, if it has any. */
export function PlayButton({ item }: { item: FeedItem }) {
  const { playingId, toggle } = usePlayer();
  const episode = episodeOf(item);
  if (!episode) return null;
  const isPlaying = playingId === item.id;
  return (
    <button type="button" class="chip" onClick={() => toggle(episode)}>
      <Icon name={isPlaying ? 'pause' : 'play'} />
      {isPlaying ? 'Pause' : 'Play'}
      {episode.seconds > 0 && ` ${playingTime(episode.seconds)}`}
    </button>
  );
}
