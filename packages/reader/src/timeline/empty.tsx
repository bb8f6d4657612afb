import type { CollectResult } from '@freshet/client';
import type { ComponentChildren } from 'preact';
import type { Directory, Feed } from '../feeds/directory.ts';
import { amendRoute, type Route } from '../state/route.ts';
import { useSession } from '../state/session.ts';
import { useAction } from '../state/use-action.ts';
import { Icon, type IconName } from '../ui/icon.tsx';
import { Problem } from '../ui/problem.tsx';
import { counted, sentence } from '../words.ts';

interface Props {
  route: Route;
  directory: Directory | undefined;
  /** The feed on show, if it is one feed. */
  feed: Feed | undefined;
  /** What adding that feed did, if it has just been added. */
  collected: CollectResult | undefined;
  hasOlder: boolean;
  isOffline: boolean;
  onChanged(): void;
  onOpen(panel: 'add' | 'feeds'): void;
}

/** Says why there are no cards, and offers what would bring some. */
export function Empty({ route, directory, feed, collected, hasOlder, isOffline, onChanged, onOpen }: Props) {
  const older = hasOlder && <ShowOlder />;
  if (isOffline) {
    const reason = route.query
      ? 'Searching needs the server.'
      : 'This browser has no recent items saved for this view.';
    return (
      <Explanation icon="pulse" title="The server is out of reach" text={reason}>
        {older}
      </Explanation>
    );
  }
  if (directory?.feeds.length === 0) {
    return (
      <Explanation
        icon="waves"
        title="No feeds yet"
        text="Add a site or a feed, or bring your subscriptions from another reader."
      >
        <button type="button" class="button primary" onClick={() => onOpen('add')}>
          Add your first feed
        </button>
        <button type="button" class="button" onClick={() => onOpen('feeds')}>
          Import from OPML
        </button>
      </Explanation>
    );
  }
  if (route.query) {
    const hint = hasOlder
      ? 'Older stored items do match.'
      : 'Search finds whole words. "Phrases", -exclusion and OR work too.';
    return (
      <Explanation icon="search" title={`Nothing ${hasOlder ? 'recent ' : ''}matches “${route.query}”`} text={hint}>
        {older}
      </Explanation>
    );
  }
  if (hasOlder) {
    return (
      <Explanation
        icon="waves"
        title="Nothing from the last 24 h"
        text="Items leave after a day, but older ones are still stored."
      >
        {older}
      </Explanation>
    );
  }
  return (
    <Explanation icon="waves" title="Nothing here yet" text={whyNothingIsStored(feed, collected)}>
      {feed?.url && feed.displayMs !== 0 && <KeepArchive feed={feed} onChanged={onChanged} />}
    </Explanation>
  );
}

function whyNothingIsStored(feed: Feed | undefined, collected: CollectResult | undefined): string {
  if (collected?.notice) return sentence(collected.notice);
  if (collected) return `The feed lists ${counted(collected.itemsSeen, 'entry', 'entries')}.`;
  if (feed?.lastError) return `The last check failed: ${feed.lastError}`;
  if (feed?.health === 'waiting') return 'This feed has not been checked yet. Its items will appear by themselves.';
  return 'Only recent entries are collected, and there have been none. New ones will appear by themselves.';
}

export function ShowOlder() {
  return (
    <button type="button" class="button" onClick={() => amendRoute({ older: '1' })}>
      Show older items
    </button>
  );
}

function KeepArchive({ feed, onChanged }: { feed: Feed; onChanged(): void }) {
  const { collector } = useSession().freshet;
  const action = useAction();
  async function keep() {
    await collector.updateFeedLink({ feedLinkId: feed.id, overrides: { archive: true } });
    await collector.collectFeeds({ feedLinkIds: [feed.id] }).finally(onChanged);
  }
  return (
    <>
      <button type="button" class="button" aria-busy={action.isBusy} onClick={() => action.run(keep)}>
        Keep its archive
      </button>
      <Problem error={action.error} />
    </>
  );
}

function Explanation(props: { icon: IconName; title: string; text: string; children: ComponentChildren }) {
  return (
    <section class="empty">
      <Icon name={props.icon} />
      <h2>{props.title}</h2>
      <p>{props.text}</p>
      <div class="actions">{props.children}</div>
    </section>
  );
}
