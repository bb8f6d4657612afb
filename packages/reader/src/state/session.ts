import { MINUTE, SECOND } from '@freshet/base/clock';
import { createFreshet, createItemViews, Role } from '@freshet/client';
import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import { ArticleCache } from './article-cache.ts';
import { DirectoryStore, MAX_LISTED, NO_DIRECTORY } from './directory.ts';
import { useProvided } from './hooks.ts';
import { forgetWords } from './private-words.ts';
import { hideWordsInAddress } from './route.tsx';
import { BASE_URL, save, storageName } from './storage.ts';

/** Short, so that a request that hangs is soon made again. */
const TIMEOUT_MS = 20 * SECOND;
/** The options of a call that waits for a publisher, or sends a file. */
export const PATIENTLY = { timeoutMs: 2 * MINUTE };

/** The server as one token sees it, and all that the browser keeps of that. */
export type Session = ReturnType<typeof openSession>;

/** `onRefused` is called when the server does not accept the token, or needs one. */
export function openSession(token: string | undefined, onRefused: () => void) {
  const closed = new AbortController();
  let wasRefused = false;
  const freshet = createFreshet({
    baseUrl: BASE_URL,
    timeoutMs: TIMEOUT_MS,
    token({ refused }) {
      wasRefused ||= refused;
      if (refused && !closed.signal.aborted) onRefused();
      return closed.signal.aborted ? undefined : token;
    },
  });
  // Named apart, so that one tab's signing out does not also end the visit that another has begun since.
  const owner = token ? 'account' : 'visitor';
  const directory = new DirectoryStore(freshet, closed.signal);
  function linksOfChannel(name: string): string[] {
    const { feeds, channels } = directory.getSnapshot().directory ?? NO_DIRECTORY;
    const isPlain = channels.some((channel) => channel.name === name && !channel.query);
    return feeds.filter((feed) => isPlain && feed.channels.includes(name)).map(({ id }) => id);
  }
  const views = createItemViews(freshet, { name: storageName(`${owner} items`), linksOfChannel });
  hideWordsInAddress(token !== undefined);
  const articles = new ArticleCache(storageName(`${owner} articles`));

  /** Stops every call, and deletes what was kept. */
  function close(): void {
    closed.abort();
    for (const name of ['subscriptions', 'positions', 'episode', 'import'] as const) save(name, undefined);
    forgetWords();
    Promise.all([views.forget({ keepMarks: wasRefused && token !== undefined }), articles.delete()]).catch((cause) =>
      console.warn('Saved items may remain:', cause),
    );
  }
  return { token, freshet, views, articles, directory, close, isClosed: () => closed.signal.aborted };
}

export const SessionContext = createContext<Session | undefined>(undefined);
export const DirectoryContext = createContext(NO_DIRECTORY);

export const useSession = () => useProvided(SessionContext);

export const useDirectory = () => useContext(DirectoryContext);

export const useFeed = (id: string | undefined) => useDirectory().feeds.find((feed) => feed.id === id);

/** Whether to offer what changes the account: marking, saving and managing feeds. */
export const useCanChange = () => [Role.ADMIN, Role.MEMBER].includes(useDirectory().role);

/** Whether the directory is known, and has no such channel. The server lists nothing for one, without an error. */
export function useIsChannelGone(name: string): boolean {
  const { role, channels } = useDirectory();
  return Boolean(name && role && channels.length < MAX_LISTED && !channels.some((channel) => channel.name === name));
}
