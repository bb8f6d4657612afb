import { MAX_QUERY_LENGTH, MAX_TITLE_LENGTH } from '@freshet/base/contract';
import { useState } from 'preact/hooks';
import { FeedHealth } from '../feeds/health.tsx';
import type { Feed } from '../state/feed.ts';
import { closeOverlay, currentRoute, navigate } from '../state/route.tsx';
import { PATIENTLY, useFeed, useSession } from '../state/session.ts';
import { DangerButton } from '../ui/buttons.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { AddressField, Choice, Field, type Fields, Form, useAction, Warning } from '../ui/form.tsx';
import { toastFailure } from '../ui/toast.tsx';
import { ArchiveChoice, addressIn, ChannelFields, PasswordFields } from './fields.tsx';
import { EncodingChoice } from './preview.tsx';

export function FeedSettings({ id }: { id: string }) {
  const feed = useFeed(id);
  return (
    <Dialog title={feed?.title ?? 'Feed'}>
      {feed ? <SettingsForm feed={feed} /> : <p>You no longer follow this feed.</p>}
    </Dialog>
  );
}

/** Only what the reader changed: naming the address or the filter has effects even when it is the same. */
function changesTo(feed: Feed, fields: Fields) {
  const channels = fields.texts('channel');
  const settings = [
    ['title', feed.givenTitle, fields.text('title')],
    ['filter', feed.filter, fields.text('filter')],
    ['charset', feed.charset, fields.text('charset')],
    ['archive', feed.isArchive, fields.isChecked('archive')],
    ['fullText', feed.hasFullText, fields.isChecked('fullText')],
    ['paused', feed.isPaused, fields.isChecked('paused')],
  ] as const;
  const changed = settings.filter(([, before, after]) => before !== after);
  return {
    feedLinkId: feed.id,
    url: addressIn(fields) === feed.url ? '' : addressIn(fields),
    addChannels: channels.filter((name) => !feed.channels.includes(name)),
    removeChannels: feed.channels.filter((name) => !channels.includes(name)),
    overrides: Object.fromEntries(changed.flatMap(([name, , after]) => (after === '' ? [] : [[name, after]]))),
    clearOverrides: changed.flatMap(([name, , after]) => (after === '' ? [name] : [])),
  };
}

function SettingsForm({ feed }: { feed: Feed }) {
  const { freshet, directory } = useSession();
  const action = useAction();
  const [address, setAddress] = useState(feed.url);
  const [charset, setCharset] = useState(feed.charset);
  const [keepsArchive, setKeepsArchive] = useState(feed.isArchive);

  /** `newId` differs when the feed is gone, or a new address has made it another. Its list then cannot stay on show. */
  function leave(newId: string): void {
    if (newId !== feed.id && currentRoute().feed === feed.id) navigate({ feed: newId });
    else closeOverlay();
  }

  async function save(fields: Fields, closed: AbortSignal) {
    const changes = changesTo(feed, fields);
    const { feedLink: { id = '' } = {} } = await freshet.collector.updateFeedLink(changes, PATIENTLY);
    if (!closed.aborted) leave(id);
    void directory.refresh();
    // A new archive has older posts to fetch, and a new encoding has posts to read again.
    if (changes.overrides.archive || charset !== feed.charset)
      freshet.collector.collectFeeds({ feedLinkIds: [id] }, PATIENTLY).catch(toastFailure);
  }

  async function remove(closed: AbortSignal) {
    await freshet.collector.removeFeedLink({ feedLinkId: feed.id });
    if (!closed.aborted) leave('');
    void directory.refresh();
  }

  const removal = (
    <DangerButton label="Unsubscribe" confirmation="Remove it and its items" onClick={() => action.run(remove)} />
  );
  return (
    <Form action={action} submitLabel="Save" buttons={removal} onSubmit={save}>
      <FeedHealth feed={feed} />
      <Field
        label="Name"
        name="title"
        defaultValue={feed.givenTitle}
        placeholder={feed.title}
        maxLength={MAX_TITLE_LENGTH}
      />
      <AddressField
        label="Address"
        defaultValue={feed.url}
        onInput={({ currentTarget }) => setAddress(currentTarget.value.trim())}
      />
      {feed.needsPassword && <PasswordFields />}
      <EncodingChoice
        source={{ fromPage: feed.isFromPage }}
        charset={charset}
        isNeeded={feed.isMisencoded}
        onChange={setCharset}
      />
      {/* The server does not tell who else follows a feed. */}
      {!feed.isPrivate && (address !== feed.url || feed.needsPassword || charset !== feed.charset) && (
        <Warning>
          If anyone else on this server follows this feed, a new address, password or encoding starts it afresh: you
          lose its read marks, and the posts that you have not saved.
        </Warning>
      )}
      <ChannelFields chosen={feed.channels} />
      <Field
        label="Filter"
        hint="As in a search: -title:sponsored hides some posts, and a word shows only those that have it."
        name="filter"
        defaultValue={feed.filter}
        maxLength={MAX_QUERY_LENGTH}
      />
      <ArchiveChoice isOn={feed.isArchive} onChange={setKeepsArchive} />
      {feed.isArchive && !keepsArchive && (
        <Warning>Saving this deletes the feed’s older posts, except those that you have saved.</Warning>
      )}
      <Choice
        type="checkbox"
        name="fullText"
        label="Fetch the full text"
        hint="Get each whole article ahead of time, so that searches find it."
        defaultChecked={feed.hasFullText}
      />
      <Choice
        type="checkbox"
        name="paused"
        label="Pause"
        hint="Stop checking for new posts."
        defaultChecked={feed.isPaused}
      />
    </Form>
  );
}
