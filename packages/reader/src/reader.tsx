import { useLayoutEffect } from 'preact/hooks';
import { AccountPanel } from './account/sign-in.tsx';
import { Sidebar } from './feeds/sidebar.tsx';
import { ConnectApp, ShareList } from './manage/access.tsx';
import { AddFeed } from './manage/add-feed.tsx';
import { ChannelSettings, SaveSearch } from './manage/channel-settings.tsx';
import { FeedList, useFeedListPlace } from './manage/feed-list.tsx';
import { FeedSettings } from './manage/feed-settings.tsx';
import { ImportReport, useLastImport } from './manage/moving.tsx';
import { PlayerBar } from './player/player.tsx';
import { useKeys } from './state/hooks.ts';
import { hrefOf, isCovered, listOf, openPanel, useRoute } from './state/route.tsx';
import { useCanChange } from './state/session.ts';
import { Timeline } from './timeline/timeline.tsx';
import { DatesPanel } from './timeline/view-options.tsx';
import { TopBar } from './top-bar.tsx';
import { Dialog, Pairs } from './ui/dialog.tsx';
import { dismissToast, Toasts } from './ui/toast.tsx';

interface Props {
  directoryError: unknown;
  setToken(token: string | undefined): void;
}

/** The page's layout, and the panel that lies over it. */
export function Reader({ directoryError, setToken }: Props) {
  const route = useRoute();
  const canChange = useCanChange();
  const [lastImport, setLastImport] = useLastImport();
  const report = lastImport && <ImportReport {...lastImport} onDismiss={() => setLastImport(undefined)} />;
  const { panel, subject } = route;
  const changingPanel = canChange ? panel : '';
  const feedListPlace = useFeedListPlace(panel === 'feeds' || panel === 'feed');
  // What was said is not for whoever signs in next.
  useLayoutEffect(() => dismissToast, []);
  // An earlier toast would cover the buttons of a long form.
  useLayoutEffect(() => void (panel === 'feed' && dismissToast()), [panel]);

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
        <Dialog title="Freshet" kind="drawer">
          <Sidebar route={route} />
        </Dialog>
      )}
      {panel === 'feeds' && (
        <FeedList place={feedListPlace} error={directoryError} report={report} onImported={setLastImport} />
      )}
      {panel === 'account' && <AccountPanel setToken={setToken} />}
      {panel === 'keys' && <Shortcuts canChange={canChange} />}
      {panel === 'dates' && <DatesPanel route={route} />}
      {changingPanel === 'share' && <ShareList route={route} />}
      {changingPanel === 'apps' && <ConnectApp />}
      {changingPanel === 'add' && <AddFeed channel={route.channel} />}
      {changingPanel === 'feed' && <FeedSettings id={subject} />}
      {changingPanel === 'channel' && <ChannelSettings name={subject} />}
      {changingPanel === 'save-search' && <SaveSearch query={route.query} />}
      {!route.item && <PlayerBar />}
      {!isCovered(route) && <Toasts />}
    </div>
  );
}

const SHORTCUTS = [
  ['j', 'Next item'],
  ['k', 'Previous item'],
  ['Enter', 'Read the item'],
  ['Esc', 'Close'],
  ['m', 'Mark as read, or unread'],
  ['A', 'Mark all as read'],
  ['z', 'Undo'],
  ['s', 'Save, or stop saving'],
  ['p', 'Play or pause an episode'],
  ['u', 'Show only unread items, or all'],
  ['S', 'Show saved items'],
  ['/', 'Search'],
  ['a', 'Add a feed'],
  ['f', 'List your feeds'],
  ['r', 'Check for new items'],
  ['?', 'This list'],
] as const;

const CHANGING_KEYS = new Set(['m', 'A', 'z', 's', 'a']);

function Shortcuts({ canChange }: { canChange: boolean }) {
  const offered = SHORTCUTS.filter(([key]) => canChange || !CHANGING_KEYS.has(key));
  return (
    <Dialog title="Shortcuts">
      <Pairs pairs={offered.map(([key, action]) => [action, <kbd>{key}</kbd>])} />
    </Dialog>
  );
}
