import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useMemo, useState } from 'preact/hooks';
import { PlayerContext } from './context.ts';
import type { Episode } from './episode.ts';
import { PlayerBar } from './player-bar.tsx';
import { positionOf } from './positions.ts';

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
