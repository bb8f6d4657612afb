import { Role } from '@freshet/client';
import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import { NO_DIRECTORY } from './directory.ts';
import type { Session } from './session.ts';

export const SessionContext = createContext<Session | undefined>(undefined);
export const DirectoryContext = createContext(NO_DIRECTORY);

export function useSession(): Session {
  const session = useContext(SessionContext);
  if (!session) throw new Error('useSession was called outside SessionContext');
  return session;
}

export const useDirectory = () => useContext(DirectoryContext);

export const useFeed = (id: string | undefined) => useDirectory().feeds.find((feed) => feed.id === id);

/** Whether to offer what changes the account: marking, saving and managing feeds. */
export const useCanChange = () => [Role.ADMIN, Role.MEMBER].includes(useDirectory().role);
