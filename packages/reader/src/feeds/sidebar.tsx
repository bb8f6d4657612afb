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
  const within = (part: 'channel' | 'label' | 'feed', value: string) => ({
    to: { [part]: value, ...carried },
    isCurrent: route[part] === value,
  });
  return (
    <nav class="sidebar" aria-label="Channels and feeds">
      <div class="nav-list">
        <Entry label="All items" icon="waves" {...everything('')} />
        <Entry label="Unread" icon="dot" count={allUnread} {...everything('unread')} />
        <Entry label="Saved" icon="bookmark" {...everything('saved')} />
        <Entry label="Notes" icon="note" {...everything('noted')} />
        {channels.length > 0 && <h2>Channels</h2>}
        {channels.map(({ name, unreadCount, allLinks }) => (
          <Entry
            key={name}
            label={name}
            icon={allLinks ? 'search' : 'hash'}
            count={unreadCount}
            {...within('channel', name)}
          />
        ))}
        {labels.length > 0 && <h2>Labels</h2>}
        {labels.map(({ name, unreadCount }) => (
          <Entry key={name} label={name} icon="tag" count={unreadCount} {...within('label', name)} />
        ))}
        {feeds.length > 0 && <h2>Feeds</h2>}
        {feeds.map(({ id, title, unreadCount, iconUrl }) => (
          <Entry key={id} label={title} iconUrl={iconUrl} count={unreadCount} {...within('feed', id)} />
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
  /** Without one, the entry is a feed's. */
  icon?: IconName;
  iconUrl?: string;
}

function Entry({ to, label, count = 0, isCurrent, icon, iconUrl }: EntryProps) {
  return (
    <Link class="nav-entry" to={to} isCurrent={isCurrent}>
      {icon ? <Icon name={icon} /> : <FeedIcon title={label} url={iconUrl} />}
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
