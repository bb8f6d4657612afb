import type { FeedItem } from '@freshet/client';
import { type ComponentChildren, createContext } from 'preact';
import { useEffect, useLayoutEffect, useMemo, useState } from 'preact/hooks';
import { FeedIcon } from '../feeds/feed-icon.tsx';
import { listen, useProvided, useRerender } from '../state/hooks.ts';
import { openItem } from '../state/route.tsx';
import { useFeed } from '../state/session.ts';
import { load, save } from '../state/storage.ts';
import { Chip } from '../ui/buttons.tsx';
import { IconButton } from '../ui/icon.tsx';
import { headlineOf, playingTime } from '../words/format.ts';
import { type Episode, episodeOf, positionOf, rememberPosition } from './episode.ts';

const PlayerContext = createContext<ReturnType<typeof useAudio> | undefined>(undefined);

export const usePlayer = () => useProvided(PlayerContext);

/** Holds the page's one audio element, above every list, so that an episode plays on while one browses. */
export function PlayerProvider({ children }: { children: ComponentChildren }) {
  return <PlayerContext.Provider value={useAudio()}>{children}</PlayerContext.Provider>;
}

function useAudio() {
  // Nothing is asked of a publisher before Play is pressed.
  const audio = useMemo(() => Object.assign(new Audio(), { preload: 'none' }), []);
  const [episode, setEpisode] = useState<Episode | undefined>(undefined);
  const cover = useFeed(episode?.item.feedLinkId)?.iconUrl || episode?.item.ogImageProxyUrl;
  const [isPlaying, setPlaying] = useState(false);

  function cue(wanted: Episode): void {
    audio.src = wanted.url;
    audio.currentTime = positionOf(wanted.item.id);
    setEpisode(wanted);
    save('episode', wanted);
  }

  function close(): void {
    // Loading nothing ends the download too.
    audio.removeAttribute('src');
    audio.load();
    setEpisode(undefined);
    save('episode', undefined);
  }

  useLayoutEffect(() => {
    listen(audio, ['play', 'pause', 'error', 'emptied'], () => setPlaying(!audio.paused && !audio.error));
    const last = load<Episode>('episode');
    if (last) cue(last);
    return close;
  }, []);

  // For the lock screen and the keyboard's media keys.
  useEffect(() => {
    if (!episode) return;
    const artwork = cover ? [{ src: cover }] : [];
    const { item } = episode;
    navigator.mediaSession.metadata = new MediaMetadata({ title: headlineOf(item), artist: item.feedTitle, artwork });
    return () => {
      navigator.mediaSession.metadata = null;
    };
  }, [episode, cover]);

  /** Plays or pauses. It plays within the click itself, which is the only time that some phones allow. */
  function toggle(wanted = episode): void {
    if (!wanted) return;
    if (wanted.item.id !== episode?.item.id || audio.error) cue(wanted);
    // The bar shows a failure, from the element's own `error`.
    if (audio.paused) audio.play().catch(() => undefined);
    else audio.pause();
  }

  const playingId = isPlaying ? episode?.item.id : undefined;
  return useMemo(() => ({ audio, episode, cover, playingId, toggle, close }), [episode, playingId, cover]);
}

/** Plays or pauses an item's audio, if it has any. */
export function PlayButton({ item }: { item: FeedItem }) {
  const { playingId, toggle } = usePlayer();
  const episode = episodeOf(item);
  if (!episode) return null;
  const [icon, verb] = playingId === item.id ? (['pause', 'Pause'] as const) : (['play', 'Play'] as const);
  const label = episode.seconds > 0 ? `${verb} ${playingTime(episode.seconds)}` : verb;
  return <Chip icon={icon} label={label} onClick={() => toggle(episode)} />;
}

const SPEEDS = [1, 1.25, 1.5, 2];

/** It lies under the list, or inside an open article, since nothing outside a modal can be pressed. */
export function PlayerBar() {
  const { episode } = usePlayer();
  return episode ? <Controls {...episode} /> : null;
}

function Controls({ item, seconds }: Episode) {
  const { audio, cover, playingId, toggle, close } = usePlayer();
  const duration = Number.isFinite(audio.duration) ? audio.duration : seconds;
  useProgress(audio, item.id);

  function seek(to: number): void {
    audio.currentTime = to;
    // Before anything is loaded, the element does not announce it.
    audio.dispatchEvent(new Event('timeupdate'));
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
      <IconButton name="close" label="Close the player" onClick={close} />
    </section>
  );
}

/** Renders again as the audio moves on, and remembers how far it has got. */
function useProgress(audio: HTMLAudioElement, itemId: string): void {
  const rerender = useRerender();
  useLayoutEffect(() => {
    let remembered: number | undefined;
    return listen(audio, ['timeupdate', 'durationchange', 'ratechange', 'error'], () => {
      const position = audio.ended ? 0 : Math.floor(audio.currentTime);
      if (audio.readyState > audio.HAVE_NOTHING && position !== remembered) {
        remembered = position;
        rememberPosition(itemId, position);
      }
      rerender();
    });
  }, [audio, itemId]);
}
