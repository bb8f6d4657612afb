import { useEffect, useLayoutEffect, useReducer } from 'preact/hooks';
import { FeedIcon } from '../feeds/feed-icon.tsx';
import { useFeed } from '../state/context.ts';
import { openItem } from '../state/route.ts';
import { IconButton } from '../ui/icon.tsx';
import { headlineOf, playingTime } from '../words/format.ts';
import { usePlayer } from './context.ts';
import type { Episode } from './episode.ts';
import { rememberPosition } from './positions.ts';

const SPEEDS = [1, 1.25, 1.5, 2];

interface Props {
  audio: HTMLAudioElement;
  episode: Episode;
  onClose(): void;
}

export function PlayerBar({ audio, episode: { item, seconds }, onClose }: Props) {
  const { playingId, toggle } = usePlayer();
  const cover = useFeed(item.feedLinkId)?.iconUrl || item.ogImageProxyUrl;
  const duration = Number.isFinite(audio.duration) ? audio.duration : seconds;
  useProgress(audio, item.id);
  // For the lock screen and the keyboard's media keys.
  useEffect(() => {
    const artwork = cover ? [{ src: cover }] : [];
    navigator.mediaSession.metadata = new MediaMetadata({ title: headlineOf(item), artist: item.feedTitle, artwork });
    return () => {
      navigator.mediaSession.metadata = null;
    };
  }, [item, cover]);

  function seek(to: number): void {
    audio.currentTime = to;
  }
  function changeSpeed(): void {
    audio.defaultPlaybackRate = SPEEDS.find((speed) => speed > audio.playbackRate) ?? 1;
    audio.playbackRate = audio.defaultPlaybackRate;
  }
  return (
    <section class="player" aria-label="Player">
      <button type="button" class="now-playing" onClick={() => openItem(item.id)}>
        <FeedIcon title={item.feedTitle} url={cover} />
        <strong dir="auto">{headlineOf(item)}</strong>
        {audio.error ? (
          <small role="alert">This episode could not be played.</small>
        ) : (
          <small dir="auto">{item.feedTitle}</small>
        )}
      </button>
      <div class="transport">
        <IconButton name="back" label="Back 15 seconds" onClick={() => seek(audio.currentTime - 15)} />
        <IconButton name={playingId ? 'pause' : 'play'} label={playingId ? 'Pause' : 'Play'} onClick={() => toggle()} />
        <IconButton name="refresh" label="Forward 30 seconds" onClick={() => seek(audio.currentTime + 30)} />
      </div>
      <div class="seek">
        <span>{playingTime(audio.currentTime)}</span>
        <input
          type="range"
          aria-label="Position"
          aria-valuetext={playingTime(audio.currentTime)}
          max={Math.floor(duration)}
          value={Math.floor(audio.currentTime)}
          onInput={({ currentTarget }) => seek(currentTarget.valueAsNumber)}
        />
        <span>{playingTime(duration)}</span>
        <button type="button" class="icon-button" title="Speed" onClick={changeSpeed}>
          {audio.playbackRate}×
        </button>
      </div>
      <IconButton name="close" label="Close the player" onClick={onClose} />
    </section>
  );
}

/** Renders again as the audio moves on, and remembers how far it has got. */
function useProgress(audio: HTMLAudioElement, itemId: string): void {
  const [, rerender] = useReducer<number, void>((count) => count + 1, 0);
  useLayoutEffect(() => {
    const listening = new AbortController();
    let remembered: number | undefined;
    function follow() {
      const position = audio.ended ? 0 : Math.floor(audio.currentTime);
      if (audio.readyState > audio.HAVE_NOTHING && position !== remembered) {
        remembered = position;
        rememberPosition(itemId, position);
      }
      rerender();
    }
    for (const type of ['timeupdate', 'durationchange', 'ratechange', 'error']) {
      audio.addEventListener(type, follow, { signal: listening.signal });
    }
    return () => listening.abort();
  }, [audio, itemId]);
}
