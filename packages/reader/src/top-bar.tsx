import { systemClock } from '@freshet/base/clock';
import { MAX_QUERY_LENGTH } from '@freshet/base/contract';
import type { TargetedKeyboardEvent } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { useKeys } from './state/hooks.ts';
import { amendList, currentRoute, isCovered, Link, openPanel, type Route } from './state/route.tsx';
import { useCanChange } from './state/session.ts';
import { Icon, IconButton } from './ui/icon.tsx';

const TYPING_PAUSE_MS = 300;

export function TopBar({ route }: { route: Route }) {
  return (
    <header class="top-bar">
      <span class="menu-button">
        <IconButton name="menu" label="Channels and feeds" onClick={() => openPanel('menu')} />
      </span>
      <Link class="brand" to={{}}>
        <img src="icon.svg" width={26} height={26} alt="" />
        Freshet
      </Link>
      <SearchBox route={route} />
      {useCanChange() && (
        <button type="button" class="button primary add-button" onClick={() => openPanel('add')}>
          <Icon name="plus" /> <span>Add a feed</span>
        </button>
      )}
    </header>
  );
}

function search(text: string): void {
  const route = currentRoute();
  // Refining a search replaces its history entry, so that Back leaves the search.
  if (text.trim() !== route.query) amendList({ query: text.trim(), story: '' }, { replace: route.query !== '' });
}

function SearchBox({ route }: { route: Route }) {
  const box = useRef<HTMLInputElement>(null);
  const [text, setText] = useState(route.query);
  useKeys({ '/': () => box.current?.select() }, !isCovered(route));
  useLayoutEffect(() => setText((typed) => (typed.trim() === route.query ? typed : route.query)), [route.query]);
  // The pause starts again after an overlay, which a search would close.
  useLayoutEffect(() => {
    if (!isCovered(route)) return systemClock.after(TYPING_PAUSE_MS, () => search(text));
  }, [text, isCovered(route)]);

  function onKeyDown({ key, isComposing, currentTarget }: TargetedKeyboardEvent<HTMLInputElement>) {
    // While Japanese or Chinese is being composed, both keys belong to the input method.
    if (isComposing || (key !== 'Enter' && key !== 'Escape')) return;
    const final = key === 'Enter' ? currentTarget.value : '';
    setText(final);
    search(final);
    currentTarget.blur();
  }
  return (
    <search class="search">
      <Icon name="search" />
      <input
        ref={box}
        type="search"
        aria-label="Search"
        placeholder="Search"
        enterKeyHint="search"
        maxLength={MAX_QUERY_LENGTH}
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      <kbd class="needs-keyboard">/</kbd>
    </search>
  );
}
