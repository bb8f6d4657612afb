import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { Episode } from './episode.ts';

export interface Player {
  /** The item that is being heard; unset while paused. */
  playingId: string | undefined;
  /** Plays or pauses that episode; with none, the one that is in the player. */
  toggle(episode?: Episode): void;
}

export const PlayerContext = createContext<Player>({ playingId: undefined, toggle() {} });

export const usePlayer = () => useContext(PlayerContext);
