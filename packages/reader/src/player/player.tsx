import type { FeedItem } from '@freshet/client';
import { type ComponentChildren, createContext } from 'preact';
import { useContext, useEffect, useLayoutEffect, useMemo, useReducer, useState } from 'preact/hooks';
import { FeedIcon } from '../feeds/feed-icon.tsx';
import { openItem } from '../state/route.tsx';
import { useFeed } from '../state/session.ts';
import { Icon, IconButton } from '../ui/icon.tsx';
import { headlineOf, playingTime } from '../words/format.ts';
import { type Episode, episodeOf, positionOf, rememberPosition } from './episode.ts';

export interface Player {
  /** The item that is being heard; unset while paused. */
  playingId: string | undefined;
  /** Plays or pauses that episode; with none, the one that is in the player. */
  toggle(episode?: Episode): void;
}

const PlayerContext = createContext<Player>({ playingId: undefined, toggle() {} });

export const usePlayer = () => useContext(PlayerContext);

/** Holds the page's one audio element, above every list, so that an episode plays on while one browses. */
export function PlayerProvider({ children }: { children: ComponentChildren }) {
  const audio = useMemo(() => new Audio(), []);
  const [episode, setEpisode] = useState<Episode | undefined>(undefined);
  const [isPlaying, setPlaying] = useState(false);

  function close(): void {
    // Loading nothing ends the download too.
    audio.removeAttribute('src');
    audio.load();
    setEpisode(undefined);
  }

  useLayoutEffect(() => {
    for (const type of ['play', 'pause', 'error', 'emptied']) {
      audio.addEventListener(type, () => setPlaying(!audio.paused && !audio.error));
    }
    return close;
  }, []);

  // It plays within the click itself, which is the only time that some phones allow.
  function toggle(wanted = episode): void {
    if (!wanted) return;
    if (wanted.item.id !== episode?.item.id || audio.error) {
      audio.src = wanted.url;
      audio.currentTime = positionOf(wanted.item.id);
      setEpisode(wanted);
    }
    // The bar shows a failure, from the element's own `error`.
    if (audio.paused) audio.play().catch(() => undefined);
    else audio.pause();
  }

  const player = useMemo(() => ({ playingId: isPlaying ? episode?.item.id : undefined, toggle }), [episode, isPlaying]);
  return (
    <PlayerContext.Provider value={player}>
      {children}
      {episode && <PlayerBar audio={audio} episode={episode} onClose={close} />}
    </PlayerContext.Provider>
  );
}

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

const SPEEDS = [1, 1.25, 1.5, 2];

interface Props {
  audio: HTMLAudioElement;
  episode: Episode;
  onClose(): void;
}

function PlayerBar({ audio, episode: { item, seconds }, onClose }: Props) {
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
