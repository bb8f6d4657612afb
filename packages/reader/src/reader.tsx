import type { AddFeedLinkResponse, ItemSnapshot } from '@freshet/client';
import { useRef, useState } from 'preact/hooks';
import { AddFeed } from './feeds/add-feed.tsx';
import { FeedHealth } from './feeds/feed-health.tsx';
import { Sidebar } from './feeds/sidebar.tsx';
import { useDirectory } from './feeds/use-directory.ts';
import { navigate, useRoute } from './state/route.ts';
import { useSession } from './state/session.ts';
import { useKeys } from './state/use-keys.ts';
import { useNow } from './state/use-now.ts';
import { Timeline } from './timeline/timeline.tsx';
import { TopBar } from './top-bar.tsx';
import { Dialog } from './ui/dialog.tsx';
import { Shortcuts } from './ui/shortcuts.tsx';

type Panel = 'add' | 'feeds' | 'keys' | 'menu';

/** The page's layout, and which panel lies over it. */
export function Reader({ snapshot }: { snapshot: ItemSnapshot }) {
  const { store } = useSession();
  const route = useRoute();
  const now = useNow();
  const searchBox = useRef<HTMLInputElement>(null);
  const [panel, setPanel] = useState<Panel | undefined>(undefined);
  const [added, setAdded] = useState<AddFeedLinkResponse | undefined>(undefined);
  const [changes, setChanges] = useState(0);
  // Whatever was fetched beside the store is fetched again after a change, and when the server comes or goes.
  const version = `${changes} ${snapshot.status === 'offline'}`;
  const { directory, error } = useDirectory(`${version} ${panel === 'feeds'}`, snapshot.items);
  const close = () => setPanel(undefined);
  const isUncovered = !panel && !route.item;

  function onChanged() {
    setChanges((count) => count + 1);
    void store.refresh();
  }

  function onAdded(response: AddFeedLinkResponse) {
    setAdded(response);
    navigate({ feed: response.feedLink?.id ?? '' });
    onChanged();
    close();
  }

  useKeys(
    {
      '/': () => searchBox.current?.select(),
      '?': () => setPanel('keys'),
      a: () => setPanel('add'),
      f: () => setPanel('feeds'),
    },
    isUncovered,
  );

  const sidebar = (
    <Sidebar route={route} directory={directory} items={snapshot.items} onNavigate={close} onOpen={setPanel} />
  );
  return (
    <div class="layout">
      <button type="button" class="button skip" onClick={() => document.querySelector('main')?.focus()}>
        Skip to the items
      </button>
      <TopBar query={route.query} searchBox={searchBox} onOpen={setPanel} />
      {sidebar}
      <Timeline
        key={JSON.stringify([route.channel, route.feed, route.query])}
        {...{ route, snapshot, directory, now, version, isUncovered, onChanged }}
        collected={added?.feedLink?.id === route.feed ? added.result : undefined}
        onOpen={setPanel}
      />
      {panel === 'menu' && (
        <Dialog title="Freshet" kind="drawer" onClose={close}>
          {sidebar}
        </Dialog>
      )}
      {panel === 'add' && (
        <AddFeed channels={directory?.channels ?? []} channel={route.channel} onAdded={onAdded} onClose={close} />
      )}
      {panel === 'feeds' && <FeedHealth {...{ directory, error, now, onChanged }} onClose={close} />}
      {panel === 'keys' && <Shortcuts onClose={close} />}
    </div>
  );
}
