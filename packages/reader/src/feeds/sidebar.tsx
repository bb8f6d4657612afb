import type { ComponentChildren } from 'preact';
import { needsAttention } from '../state/feed.ts';
import { Link, openPanel, type Panel, type Route } from '../state/route.tsx';
import { useCanChange, useDirectory, useSession } from '../state/session.ts';
import { Icon, type IconName } from '../ui/icon.tsx';
import { FeedIcon } from './feed-icon.tsx';

export function Sidebar({ route }: { route: Route }) {
  const { token } = useSession();
  const { account, feeds, channels, labels, unreadCount, isComplete } = useDirectory();
  const canChange = useCanChange();
  const troubled = feeds.filter(needsAttention).length;
  // A sum over only some of the feeds would mislead.
  const allUnread = isComplete ? unreadCount : 0;

  // A search, and the wish to see only what is unread, go along to the next list.
  const { query } = route;
  const carried = { query, show: route.show === 'unread' ? 'unread' : '' };
  const everything = (show: string) => ({
    to: { query, show },
    isCurrent: !route.channel && !route.feed && !route.story && !route.label && route.show === show,
  });
  return (
    <nav class="sidebar" aria-label="Channels and feeds">
      <div class="nav-list">
        <Entry label="All items" {...everything('')}>
          <Icon name="waves" />
        </Entry>
        <Entry label="Unread" count={allUnread} {...everything('unread')}>
          <Icon name="dot" />
        </Entry>
        <Entry label="Saved" {...everything('saved')}>
          <Icon name="bookmark" />
        </Entry>
        <Entry label="Notes" {...everything('noted')}>
          <Icon name="note" />
        </Entry>
        {channels.length > 0 && <h2>Channels</h2>}
        {channels.map(({ name, unreadCount, allLinks }) => (
          <Entry
            key={name}
            label={name}
            count={unreadCount}
            to={{ channel: name, ...carried }}
            isCurrent={route.channel === name}
          >
            <Icon name={allLinks ? 'search' : 'hash'} />
          </Entry>
        ))}
        {labels.length > 0 && <h2>Labels</h2>}
        {labels.map(({ name, unreadCount }) => (
          <Entry
            key={name}
            label={name}
            count={unreadCount}
            to={{ label: name, ...carried }}
            isCurrent={route.label === name}
          >
            <Icon name="tag" />
          </Entry>
        ))}
        {feeds.length > 0 && <h2>Feeds</h2>}
        {feeds.map(({ id, title, unreadCount, iconUrl }) => (
          <Entry key={id} label={title} count={unreadCount} to={{ feed: id, ...carried }} isCurrent={route.feed === id}>
            <FeedIcon title={title} url={iconUrl} />
          </Entry>
        ))}
      </div>
      <div class="nav-foot">
        <PanelEntry panel="feeds" icon="pulse">
          {canChange ? 'Manage feeds' : 'Feed health'}
          {troubled > 0 && <span class="count alert">{troubled} failing</span>}
        </PanelEntry>
        {canChange && (
          <PanelEntry panel="apps" icon="phone">
            Connect an app
          </PanelEntry>
        )}
        <div class="needs-keyboard">
          <PanelEntry panel="keys" icon="keyboard">
            Shortcuts
          </PanelEntry>
        </div>
        {(token || !canChange) && (
          <PanelEntry panel="account" icon="person">
            <bdi>{token ? account || 'Account' : 'Sign in'}</bdi>
            {token && account && !canChange && <span class="count">read only</span>}
          </PanelEntry>
        )}
      </div>
    </nav>
  );
}

interface EntryProps {
  to: Partial<Route>;
  label: string;
  count?: number;
  isCurrent: boolean;
  /** Its icon. */
  children: ComponentChildren;
}

function Entry({ to, label, count = 0, isCurrent, children }: EntryProps) {
  return (
    <Link class="nav-entry" to={to} isCurrent={isCurrent}>
      {children}
      <bdi>{label}</bdi>
      {count > 0 && (
        <span class="count" title="Unread">
          {count.toLocaleString('en')}
        </span>
      )}
    </Link>
  );
}

function PanelEntry({ panel, icon, children }: { panel: Panel; icon: IconName; children: ComponentChildren }) {
  return (
    <button type="button" class="nav-entry" onClick={() => openPanel(panel)}>
      <Icon name={icon} />
      {children}
    </button>
  );
}
