import { counted } from '@freshet/base/text';
import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { FeedIcon } from '../feeds/feed-icon.tsx';
import { FeedHealth, RestoreButton } from '../feeds/health.tsx';
import { type Feed, needsAttention } from '../state/feed.ts';
import { openPanel } from '../state/route.tsx';
import { useCanChange, useDirectory, useSession } from '../state/session.ts';
import { Dialog } from '../ui/dialog.tsx';
import { Field, Problem } from '../ui/form.tsx';
import { IconButton } from '../ui/icon.tsx';
import { type Import, ImportAndExport } from './moving.tsx';

/** A shorter list is taken in at a glance. */
const FEWEST_TO_SEARCH = 8;

interface Place {
  search: string;
  scrollTop: number;
  /** The feed whose settings were opened last. */
  feedId: string;
}

/** Where the reader is in the list of feeds. It outlasts a visit to a feed's settings, but not leaving both. */
export const useFeedListPlace = (isManaging: boolean) =>
  useMemo<Place>(() => ({ search: '', scrollTop: 0, feedId: '' }), [isManaging]);

interface Props {
  place: Place;
  /** Why the list may be out of date. */
  error: unknown;
  /** How the last import is going. */
  report: ComponentChildren;
  onImported(done: Import): void;
}

/** Every feed with its health, those in trouble first. */
export function FeedList({ place, error, report, onImported }: Props) {
  const { directory } = useSession();
  const { feeds, isComplete } = useDirectory();
  const troubled = feeds.filter(needsAttention);
  const [search, setSearch] = useState(place.search);
  const words = search.toLowerCase().split(/\s+/);
  const found = [...troubled, ...feeds.filter((feed) => !needsAttention(feed))].filter(({ title, url, channels }) => {
    const text = [title, url, ...channels].join(' ').toLowerCase();
    return words.every((word) => text.includes(word));
  });

  const rows = useRef<HTMLUListElement>(null);
  useLayoutEffect(() => {
    rows.current?.parentElement?.scrollTo(0, place.scrollTop);
    rows.current?.querySelector<HTMLElement>(`[data-feed="${place.feedId}"] .icon-button`)?.focus();
  }, []);
  function openSettings(feedId: string) {
    Object.assign(place, { search, feedId, scrollTop: rows.current?.parentElement?.scrollTop });
    openPanel('feed', feedId);
  }
  return (
    <Dialog title="Feeds" kind="wide">
      <div class="form">
        <Problem error={error} onRetry={directory.refresh} />
        {useCanChange() && <ImportAndExport onImported={onImported} />}
        {report}
        <p class="quiet">
          {counted(feeds.length, 'feed')}
          {troubled.length > 0 && `, ${counted(troubled.length, 'needs', 'need')} attention`}.
          {feeds.length > 0 && !isComplete && ' There are more than this page can list.'}
        </p>
        {(feeds.length >= FEWEST_TO_SEARCH || search) && (
          <Field
            label="Find a feed"
            type="search"
            placeholder="Name, address or channel"
            value={search}
            onInput={({ currentTarget }) => setSearch(currentTarget.value)}
          />
        )}
        {search && found.length === 0 && <p class="quiet">No feed matches.</p>}
      </div>
      <ul ref={rows} class="feed-rows">
        {found.map((feed) => (
          <FeedRow key={feed.id} feed={feed} onSettings={() => openSettings(feed.id)} />
        ))}
      </ul>
    </Dialog>
  );
}

function FeedRow({ feed, onSettings }: { feed: Feed; onSettings(): void }) {
  return (
    <li class="feed-row" data-feed={feed.id}>
      <FeedIcon title={feed.title} url={feed.iconUrl} />
      <div class="feed-facts">
        <strong dir="auto">{feed.title}</strong>
        <span class="quiet address">{feed.url}</span>
        <FeedHealth feed={feed} />
      </div>
      <div class="actions">
        <RestoreButton feed={feed} />
        {useCanChange() && <IconButton name="sliders" label={`Settings of ${feed.title}`} onClick={onSettings} />}
      </div>
    </li>
  );
}
