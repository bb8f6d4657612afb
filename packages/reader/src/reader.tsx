import { useState } from 'preact/hooks';
import { AccountPanel } from './account/account-panel.tsx';
import { Sidebar } from './feeds/sidebar.tsx';
import { AddFeed } from './manage/add-feed.tsx';
import { ChannelSettings, SaveSearch } from './manage/channel-settings.tsx';
import { FeedList } from './manage/feed-list.tsx';
import { FeedSettings } from './manage/feed-settings.tsx';
import { type Import, ImportReport } from './manage/import-report.tsx';
import { useCanChange } from './state/context.ts';
import { closeOverlay, hrefOf, isCovered, listOf, openPanel, useRoute } from './state/route.ts';
import { Timeline } from './timeline/timeline.tsx';
import { TopBar } from './top-bar.tsx';
import { Dialog } from './ui/dialog.tsx';
import { Shortcuts } from './ui/shortcuts.tsx';
import { Toasts } from './ui/toast.tsx';
import { useKeys } from './ui/use-keys.ts';

interface Props {
  directoryError: unknown;
  setToken(token: string | undefined): void;
}

/** The page's layout, and the panel that lies over it. */
export function Reader({ directoryError, setToken }: Props) {
  const route = useRoute();
  const canChange = useCanChange();
  const [lastImport, setLastImport] = useState<Import | undefined>(undefined);
  const report = lastImport && <ImportReport {...lastImport} onDismiss={() => setLastImport(undefined)} />;
  const { panel, subject } = route;
  const changingPanel = canChange ? panel : '';

  useKeys(
    { '?': () => openPanel('keys'), f: () => openPanel('feeds'), a: canChange ? () => openPanel('add') : undefined },
    !isCovered(route),
  );
  return (
    <div class="layout">
      <button type="button" class="button skip" onClick={() => document.querySelector('main')?.focus()}>
        Skip to the items
      </button>
      <TopBar route={route} />
      <Sidebar route={route} />
      <Timeline key={hrefOf(listOf(route))} route={route} notice={panel !== 'feeds' && report} />
      {panel === 'menu' && (
        <Dialog title="Freshet" kind="drawer" onClose={closeOverlay}>
          <Sidebar route={route} />
        </Dialog>
      )}
      {panel === 'feeds' && <FeedList error={directoryError} report={report} onImported={setLastImport} />}
      {panel === 'account' && <AccountPanel setToken={setToken} />}
      {panel === 'keys' && <Shortcuts canChange={canChange} onClose={closeOverlay} />}
      {changingPanel === 'add' && <AddFeed channel={route.channel} />}
      {changingPanel === 'feed' && <FeedSettings id={subject} />}
      {changingPanel === 'channel' && <ChannelSettings name={subject} />}
      {changingPanel === 'save-search' && <SaveSearch query={route.query} />}
      <Toasts />
    </div>
  );
}
