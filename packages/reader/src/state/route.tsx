import type { ComponentChildren, TargetedMouseEvent } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { listen } from './hooks.ts';
import { currentPlace, type Place } from './place.ts';
import { keyOfWords, wordsOfKey } from './private-words.ts';

/**
 * Which items are listed. `show` is `unread`, `saved`, `noted` or empty; `older` is set to include those past the
 * display age; `order` is `oldest`, `best` or empty; `from` and `to` are days, both included.
 */
const LIST_PARTS = ['channel', 'feed', 'story', 'label', 'query', 'show', 'older', 'order', 'from', 'to'] as const;
/** What lies over the list: an item's article, or a panel, which may be about a `subject`. */
const OVERLAY_PARTS = ['item', 'panel', 'subject'] as const;

/** The parts that may hold someone's own words. */
const WORDED_PARTS = ['channel', 'label', 'query', 'subject'];

/** What the page shows. It lives in the URL's fragment, so that links, reloads and Back work under any path. */
export type Route = Record<(typeof LIST_PARTS | typeof OVERLAY_PARTS)[number], string>;

export type Panel =
  'menu' | 'add' | 'feeds' | 'feed' | 'channel' | 'save-search' | 'dates' | 'share' | 'apps' | 'account' | 'keys';

/** What a history entry holds besides its URL. */
interface Entry {
  place?: Place | undefined;
  /** Whether the entry before it is the same page without this overlay. */
  isOverlay?: boolean | undefined;
}

const currentEntry = (): Entry => history.state ?? {};

let hidesWords = false;

/** Where nobody is signed in, the address stays plain, so that it can be passed on. */
export function hideWordsInAddress(isOn: boolean): void {
  hidesWords = isOn;
}

const currentFragment = () => new URLSearchParams(location.hash.slice(1));

export function currentRoute(): Route {
  const fragment = currentFragment();
  const parts = [...LIST_PARTS, ...OVERLAY_PARTS].map((name) => {
    const key = fragment.get(`${name}-key`);
    return [name, key ? wordsOfKey(key) : (fragment.get(name) ?? '')];
  });
  const isForgotten = parts.some(([, value]) => value === undefined);
  return Object.fromEntries(isForgotten ? parts.map(([name]) => [name, '']) : parts);
}

/** The route, after any words that a link from elsewhere brought have been taken out of the address. */
function enterRoute(): Route {
  const route = currentRoute();
  if (hidesWords && WORDED_PARTS.some((name) => currentFragment().has(name)))
    history.replaceState(history.state, '', hrefOf(route));
  return route;
}

export const listOf = (route: Route): Route => ({ ...route, item: '', panel: '', subject: '' });

/** Whether it lists what the reader has kept, at any age and whatever became of its feed. */
export const showsKept = ({ show }: Route) => show === 'saved' || show === 'noted';

export const isCovered = (route: Route) => Boolean(route.item || route.panel);

export function hrefOf(route: Partial<Route>): string {
  const parts = Object.entries(route)
    .filter(([, value]) => value)
    .map(([name, value]) =>
      hidesWords && WORDED_PARTS.includes(name) ? [`${name}-key`, keyOfWords(value)] : [name, value],
    );
  return `#${new URLSearchParams(parts)}`;
}

export const rememberedPlace = () => currentEntry().place;

export function rememberPlace(): void {
  history.replaceState({ ...currentEntry(), place: currentPlace() }, '');
}

function go(route: Partial<Route>, entry: Entry, replace: boolean): void {
  if (!replace) rememberPlace();
  history[replace ? 'replaceState' : 'pushState'](entry, '', hrefOf(route));
  dispatchEvent(new Event('popstate'));
}

/** Shows another list. It takes an open panel's entry, so that Back does not open the panel again. */
export function navigate(route: Partial<Route>, options: { replace?: boolean; place?: Place } = {}): void {
  const { replace = Boolean(currentRoute().panel) || hrefOf(route) === hrefOf(currentRoute()), place } = options;
  go(route, { place }, replace);
}

/** Changes some of what is listed, and keeps the rest. */
export function amendList(change: Partial<Route>, options?: Parameters<typeof navigate>[1]): void {
  navigate({ ...listOf(currentRoute()), ...change }, options);
}

/** Opens an overlay with its own history entry, so that Back closes it; or, with `replace`, in place of the open one. */
function openOverlay(overlay: Partial<Route>, replace: boolean): void {
  const entry = replace ? currentEntry() : { isOverlay: true, place: currentPlace() };
  go({ ...listOf(currentRoute()), ...overlay }, entry, replace);
}

export const openItem = (item: string) => openOverlay({ item }, currentRoute().item !== '');

export const openPanel = (panel: Panel, subject = '') =>
  openOverlay({ panel, subject }, currentRoute().panel === 'menu');

/** Going back takes a moment, in which a second press of Esc must not go back again. */
let isGoingBack = false;

export function closeOverlay(): void {
  if (isGoingBack) return;
  if (currentEntry().isOverlay) {
    isGoingBack = true;
    history.back();
  } else go(listOf(currentRoute()), currentEntry(), true);
}

export function useRoute(): Route {
  const [route, setRoute] = useState(enterRoute);
  useLayoutEffect(() => {
    // The browser would scroll before the list is there.
    history.scrollRestoration = 'manual';
    return listen(window, ['popstate'], () => {
      isGoingBack = false;
      setRoute(enterRoute());
    });
  }, []);
  return route;
}

interface Props {
  to: Partial<Route>;
  class?: string;
  isCurrent?: boolean;
  children: ComponentChildren;
}

/** A link to a list or an article. The browser still handles a click that asks for a new tab. */
export function Link({ to, class: className, isCurrent, children }: Props) {
  function follow(event: TargetedMouseEvent<HTMLAnchorElement>) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (to.item) openItem(to.item);
    else navigate(to);
  }
  return (
    <a href={hrefOf(to)} class={className} aria-current={isCurrent ? 'page' : undefined} onClick={follow}>
      {children}
    </a>
  );
}
