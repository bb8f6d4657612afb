import { Code, type ItemSnapshot } from '@freshet/client';
import type { ComponentChildren } from 'preact';
import { LeftOut } from '../feeds/health.tsx';
import { amendList, navigate, openPanel, type Route } from '../state/route.tsx';
import { useCanChange, useDirectory, useIsChannelGone } from '../state/session.ts';
import { Button } from '../ui/buttons.tsx';
import { Icon, type IconName } from '../ui/icon.tsx';
import { ShowOlder } from './view-options.tsx';

interface Props {
  route: Route;
  snapshot: ItemSnapshot;
  /** Whether a notice above already tells of posts that were left out. */
  isExplained: boolean;
}

/** Says why there are no cards, and offers what would bring some. */
export function Empty({ route, snapshot: { status, error, olderItemsHidden }, isExplained }: Props) {
  const { feeds, isComplete } = useDirectory();
  const canChange = useCanChange();
  const isChannelGone = useIsChannelGone(route.channel);
  const older = olderItemsHidden && <ShowOlder />;

  if (error?.code === Code.NotFound || (isChannelGone && status === 'live')) {
    return (
      <Explanation icon="waves" title="This is no longer here" text="It has been renamed or removed.">
        <Button onClick={() => navigate({})}>Show all items</Button>
      </Explanation>
    );
  }
  if (status === 'offline') {
    const text = 'This browser has kept nothing of this list. It will load by itself when the server is back.';
    return <Explanation icon="pulse" title="The server is out of reach" text={text} />;
  }
  if (status !== 'live') return null;
  if (route.query) {
    const hint = older
      ? 'Older items do match.'
      : 'Search finds whole words. Try flood*, "a phrase", OR, -word or title:word.';
    return (
      <Explanation icon="search" title={`Nothing ${older ? 'recent ' : ''}matches “${route.query}”`} text={hint}>
        {older}
      </Explanation>
    );
  }
  if (route.from || route.to) return <Explanation icon="clock" title="Nothing of those days" text="Try other dates." />;
  if (route.label && route.show !== 'unread')
    return <Explanation icon="tag" title="Nothing has this label" text="Open an item to give it a label." />;
  if (route.show === 'saved') {
    return (
      <Explanation
        icon="bookmark"
        title="Nothing saved yet"
        text="An item that you save stays here, however old it gets."
      />
    );
  }
  if (route.show === 'noted')
    return <Explanation icon="note" title="No notes yet" text="Open an item to write a note on it." />;
  if (isComplete && feeds.length === 0) {
    const text = canChange
      ? 'Add a site or a feed, or bring your subscriptions from another reader.'
      : 'This account follows nothing.';
    return (
      <Explanation icon="waves" title="No feeds yet" text={text}>
        {canChange && (
          <>
            <Button kind="primary" onClick={() => openPanel('add')}>
              Add your first feed
            </Button>
            <Button onClick={() => openPanel('feeds')}>Import from OPML</Button>
          </>
        )}
      </Explanation>
    );
  }
  if (route.show === 'unread') {
    return (
      <Explanation icon="checks" title="All caught up" text="New items will appear by themselves.">
        <Button onClick={() => amendList({ show: '' })}>Show read items</Button>
        {older}
      </Explanation>
    );
  }
  // One feed's own notes are above the list.
  const unexplained = route.feed || route.story || isExplained ? [] : feeds;
  const text = older
    ? 'Items leave after a day, but older ones are still stored.'
    : 'New items will appear by themselves.';
  return (
    <Explanation icon="waves" title="Nothing recent" text={text}>
      {older}
      <LeftOut feeds={unexplained.filter(({ channels }) => !route.channel || channels.includes(route.channel))} />
    </Explanation>
  );
}

function Explanation(props: { icon: IconName; title: string; text: string; children?: ComponentChildren }) {
  return (
    <section class="empty">
      <Icon name={props.icon} />
      <h2>{props.title}</h2>
      <p>{props.text}</p>
      <div class="actions">{props.children}</div>
    </section>
  );
}
