import type { RefObject } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { amendRoute } from './state/route.ts';
import { onSubmit } from './ui/form.ts';
import { Icon, IconButton } from './ui/icon.tsx';

const TYPING_PAUSE_MS = 300;

interface Props {
  query: string;
  searchBox: RefObject<HTMLInputElement | null>;
  onOpen(panel: 'menu' | 'add'): void;
}

export function TopBar({ query, searchBox, onOpen }: Props) {
  const [text, setText] = useState(query);
  // Refining a search replaces its history entry, so that Back leaves the search.
  const search = () => text.trim() !== query && amendRoute({ query: text.trim() }, { replace: query !== '' });
  useEffect(() => setText((typed) => (typed.trim() === query ? typed : query)), [query]);
  useEffect(() => {
    const timer = setTimeout(search, TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [text]);

  return (
    <header class="top-bar">
      <span class="menu-button">
        <IconButton name="menu" label="Channels and feeds" onClick={() => onOpen('menu')} />
      </span>
      <a class="brand" href="./#">
        <img src="icon.svg" width={26} height={26} alt="" />
        Freshet
      </a>
      <search class="search">
        <form onSubmit={onSubmit(search)}>
          <Icon name="search" />
          <input
            ref={searchBox}
            type="search"
            aria-label="Search"
            placeholder="Search"
            maxLength={500}
            value={text}
            onInput={(event) => setText(event.currentTarget.value)}
            onKeyDown={(event) => event.key === 'Escape' && event.currentTarget.blur()}
          />
          <kbd class="needs-keyboard">/</kbd>
        </form>
      </search>
      <button type="button" class="button primary add-button" onClick={() => onOpen('add')}>
        <Icon name="plus" /> <span>Add a feed</span>
      </button>
    </header>
  );
}
