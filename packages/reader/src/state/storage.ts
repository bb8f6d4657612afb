/** Where the page is served, with its sub-path. Two servers behind one origin share no saved state. */
export const BASE_URL = new URL('.', location.href);

type Name = 'token' | 'subscriptions' | 'positions' | 'episode' | 'import' | 'words';

/** The name of something that this page keeps in the browser. */
export const storageName = (name: string) => `freshet ${BASE_URL.pathname} ${name}`;

/** A browser may refuse localStorage, or it may be full. The page then works, and remembers nothing. */
export function load<T>(name: Name): T | undefined {
  try {
    return JSON.parse(localStorage.getItem(storageName(name)) ?? 'null') ?? undefined;
  } catch {
    return undefined;
  }
}

/** Saving undefined forgets. */
export function save(name: Name, value: unknown): void {
  try {
    if (value === undefined) localStorage.removeItem(storageName(name));
    else localStorage.setItem(storageName(name), JSON.stringify(value));
  } catch (cause) {
    console.warn(`The browser did not keep the ${name}:`, cause);
  }
}
