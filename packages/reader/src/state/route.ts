import { useEffect, useState } from 'preact/hooks';

/** What the page shows. It lives in the URL's fragment, so that links, reloads and Back work under any path. */
export interface Route {
  channel: string;
  feed: string;
  query: string;
  /** Set to include stored items past the display age. */
  older: string;
  /** The open article. */
  item: string;
}

export function currentRoute(): Route {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const read = (name: keyof Route) => fragment.get(name) ?? '';
  return {
    channel: read('channel'),
    feed: read('feed'),
    query: read('query'),
    older: read('older'),
    item: read('item'),
  };
}

export function hrefOf(route: Partial<Route>): string {
  return `#${new URLSearchParams(Object.entries(route).filter(([, value]) => value))}`;
}

export function navigate(route: Partial<Route>, { replace = false } = {}): void {
  history[replace ? 'replaceState' : 'pushState'](null, '', hrefOf(route));
  dispatchEvent(new Event('hashchange'));
}

/** Changes some of the route and keeps the rest. */
export function amendRoute(change: Partial<Route>, options?: { replace: boolean }): void {
  navigate({ ...currentRoute(), ...change }, options);
}

export function useRoute(): Route {
  const [route, setRoute] = useState(currentRoute);
  useEffect(() => {
    const follow = () => setRoute(currentRoute());
    follow();
    addEventListener('hashchange', follow);
    return () => removeEventListener('hashchange', follow);
  }, []);
  return route;
}
