import { ConnectError, type FeedItem } from '@freshet/client';
import { useEffect, useState } from 'preact/hooks';
import { load, save } from '../state/saved.ts';
import { useSession } from '../state/session.ts';
import { type Directory, fetchDirectory } from './directory.ts';

const RELOAD_MS = 5 * 60_000;

export interface DirectoryState {
  /** The last that was seen, on this visit or an earlier one. */
  directory: Directory | undefined;
  error: ConnectError | undefined;
}

/** Feeds and channels. They load again when `version` changes, and when items arrive from a feed not yet listed. */
export function useDirectory(version: string, items: readonly FeedItem[]): DirectoryState {
  const { freshet } = useSession();
  const [state, setState] = useState<DirectoryState>(() => ({ directory: load('directory'), error: undefined }));
  const known = new Set(state.directory?.feeds.map(({ id }) => id));
  const stranger = state.directory?.isComplete && items.find((item) => !known.has(item.feedLinkId))?.feedLinkId;

  useEffect(() => {
    let isCurrent = true;
    async function reload() {
      try {
        const directory = await fetchDirectory(freshet);
        if (!isCurrent) return;
        save('directory', directory);
        setState({ directory, error: undefined });
      } catch (cause) {
        if (isCurrent) setState(({ directory }) => ({ directory, error: ConnectError.from(cause) }));
      }
    }
    void reload();
    const timer = setInterval(reload, RELOAD_MS);
    return () => {
      isCurrent = false;
      clearInterval(timer);
    };
  }, [freshet, version, stranger || '']);
  return state;
}
