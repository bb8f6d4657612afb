import type { FeedItem } from '@freshet/client';
import type { ComponentChildren } from 'preact';
import { hrefOf, type Route } from '../state/route.ts';
import { CACHED_ITEMS, useSession } from '../state/session.ts';
import { hueOf } from '../ui/hue.ts';
import { Icon } from '../ui/icon.tsx';
import { type Directory, needsAttention } from './directory.ts';

interface Props {
  route: Route;
  directory: Directory | undefined;
  /** The last day's items, for the counts. */
  items: readonly FeedItem[];
  onNavigate(): void;
  onOpen(panel: 'feeds' | 'keys'): void;
}

export function Sidebar({ route, directory, items, onNavigate, onOpen }: Props) {
  const { hasToken, askForToken } = useSession();
  const { feeds = [], channels = [] } = directory ?? {};
  const troubled = feeds.filter(needsAttention).length;
  // A full cache holds only part of the day, and counts from it would mislead.
  const countable = items.length < CACHED_ITEMS ? items : [];
  const byFeed = Map.groupBy(countable, (item) => item.feedLinkId);
  const countOf = (id: string) => byFeed.get(id)?.length ?? 0;
  const countIn = (channel: string) =>
    feeds.reduce((sum, feed) => sum + (feed.channels.includes(channel) ? countOf(feed.id) : 0), 0);

  const entry = (to: Partial<Route>, mark: ComponentChildren, label: string, count: number) => (
    <a
      key={hrefOf(to)}
      class="nav-entry"
      href={hrefOf(to)}
      aria-current={route.channel === (to.channel ?? '') && route.feed === (to.feed ?? '') ? 'page' : undefined}
      onClick={onNavigate}
    >
      {mark}
      <bdi>{label}</bdi>
      {count > 0 && <span class="count">{count}</span>}
    </a>
  );

  return (
    <nav class="sidebar" aria-label="Channels and feeds">
      <div class="nav-list">
        {entry({}, <Icon name="waves" />, 'All items', countable.length)}
        {channels.length > 0 && <h2>Channels</h2>}
        {channels.map((channel) => entry({ channel }, <Icon name="hash" />, channel, countIn(channel)))}
        {feeds.length > 0 && <h2>Feeds</h2>}
        {feeds.map(({ id, title }) =>
          entry({ feed: id }, <span class="feed-mark" style={{ '--hue': hueOf(title) }} />, title, countOf(id)),
        )}
      </div>
      <div class="nav-foot">
        <button type="button" class="nav-entry" onClick={() => onOpen('feeds')}>
          <Icon name="pulse" /> Manage feeds
          {troubled > 0 && <span class="count alert">{troubled} failing</span>}
        </button>
        <button type="button" class="nav-entry needs-keyboard" onClick={() => onOpen('keys')}>
          <Icon name="keyboard" /> Shortcuts
        </button>
        {hasToken && (
          <button type="button" class="nav-entry" onClick={askForToken}>
            <Icon name="lock" /> Token
          </button>
        )}
      </div>
    </nav>
  );
}
