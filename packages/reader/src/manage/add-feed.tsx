import { counted } from '@freshet/base/text';
import { ErrorReason, errorDetailOf, isExpired, type PreviewFeedResponse, timeOf } from '@freshet/client';
import { useState } from 'preact/hooks';
import { episodeOf } from '../player/episode.ts';
import { navigate } from '../state/route.tsx';
import { PATIENTLY, useDirectory, useSession } from '../state/session.ts';
import { Button } from '../ui/buttons.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { AddressField, type Fields, Form, useAction } from '../ui/form.tsx';
import { toast, toastFailure } from '../ui/toast.tsx';
import { ArchiveChoice, addressIn, ChannelFields, PasswordFields, useKeepingQuestion } from './fields.tsx';
import { EncodingChoice, Preview } from './preview.tsx';

interface Found {
  typed: string;
  /** With any password, which the preview's address lacks. */
  source: { url: string; fromPage: boolean };
  charset: string;
  preview: PreviewFeedResponse;
  leftOutCount: number;
  /** Whether it is a podcast, or would have nothing to show otherwise. */
  suitsArchive: boolean;
}

/** Asks for an address, shows what is there, and then subscribes. `channel` is the one on show. */
export function AddFeed({ channel }: { channel: string }) {
  const [address, setAddress] = useState('');
  const [found, setFound] = useState<Found | undefined>(undefined);
  function onFound(result: Found) {
    setAddress(result.typed);
    setFound(result);
  }
  return (
    <Dialog title="Add a feed">
      {found ? (
        <SubscribeForm found={found} channel={channel} onBack={() => setFound(undefined)} />
      ) : (
        <AddressForm address={address} onFound={onFound} />
      )}
    </Dialog>
  );
}

function AddressForm({ address, onFound }: { address: string; onFound(found: Found): void }) {
  const { freshet, directory } = useSession();
  const { collector } = freshet;
  const action = useAction();
  const [typed, setTyped] = useState(address);
  const [charset, setCharset] = useState('');
  const reason = action.error ? errorDetailOf(action.error).reason : undefined;
  const [needsPassword, setNeedsPassword] = useState(false);
  if (!needsPassword && action.error && errorDetailOf(action.error).publisherStatus === 401) setNeedsPassword(true);

  async function look(fields: Fields, signal: AbortSignal) {
    const source = { url: addressIn(fields), fromPage: false };
    const overrides = charset ? { charset } : {};
    const options = { ...PATIENTLY, signal };
    const previewSource = () => collector.previewFeed({ ...source, overrides }, options);
    const recent = await previewSource().catch((cause) => {
      if (errorDetailOf(cause).reason !== ErrorReason.NO_FEED) throw cause;
      // A page with no feed may still list posts.
      source.fromPage = true;
      return previewSource().catch((next) => {
        // What is no page at all simply has no feed.
        throw errorDetailOf(next).reason === ErrorReason.WRONG_CONTENT ? cause : next;
      });
    });
    const leftOutCount = recent.result?.itemsOutsideWindow ?? 0;
    const isAllOld = recent.items.length === 0 && leftOutCount > 0;
    const preview = isAllOld
      ? await collector.previewFeed({ ...source, overrides: { ...overrides, archive: true } }, options)
      : recent;
    // Posts are collected for longer than they are shown.
    const wouldShowNothing =
      preview.items.length > 0 && preview.items.every((item) => isExpired(timeOf(item), Date.now()));
    const suitsArchive = isAllOld || wouldShowNothing || preview.items.some(episodeOf);
    onFound({ typed: fields.text('url'), source, charset, preview, leftOutCount, suitsArchive });
  }

  async function savePage(closed: AbortSignal) {
    const url = /^\w+:\/\//.test(typed) ? typed : `https://${typed}`;
    const { item } = await freshet.feeds.saveUrl({ url }, PATIENTLY);
    void directory.refresh();
    if (!closed.aborted) navigate({ show: 'saved', item: item?.id ?? '' });
  }
  const saving = <Button onClick={() => action.run(savePage)}>Save just this page</Button>;
  return (
    <Form action={action} submitLabel={action.isBusy ? 'Looking…' : 'Preview'} buttons={saving} onSubmit={look}>
      <AddressField
        label="Address of a feed or a site"
        placeholder="example.com"
        defaultValue={address}
        autofocus
        onInput={({ currentTarget }) => {
          setTyped(currentTarget.value.trim());
          setCharset('');
        }}
      />
      {needsPassword && <PasswordFields />}
      {(reason === ErrorReason.CHARSET || charset) && (
        <EncodingChoice charset={charset} isNeeded onChange={setCharset} />
      )}
    </Form>
  );
}

function SubscribeForm({ found, channel, onBack }: { found: Found; channel: string; onBack(): void }) {
  const { freshet, directory } = useSession();
  const { feeds, channels } = useDirectory();
  const action = useAction();
  const { source, preview, leftOutCount, suitsArchive } = found;
  const [charset, setCharset] = useState(found.charset);
  const { question, settle, keepsEverything } = useKeepingQuestion();
  const holdsFeeds = channels.some(({ name, allLinks }) => name === channel && !allLinks);

  // Closing the form does not take back the subscription. Its outcome is then told without moving the reader.
  async function subscribe(fields: Fields, closed: AbortSignal) {
    const overrides = { ...(fields.isChecked('archive') && { archive: true }), ...(charset && { charset }) };
    const request = { ...source, channels: fields.texts('channel'), overrides };
    const adding = settle().then(() => freshet.collector.addFeedLink(request, PATIENTLY));
    adding.catch((cause) => closed.aborted && toastFailure(cause));
    const { feedLink } = await adding;
    await directory.refresh();
    if (closed.aborted) toast(`Added ${feedLink?.title}.`);
    else navigate({ feed: feedLink?.id ?? '' });
  }
  return (
    <Form action={action} submitLabel="Subscribe" buttons={<Button onClick={onBack}>Back</Button>} onSubmit={subscribe}>
      {source.fromPage && (
        <p class="note">This page has no feed, but it can be followed. These are the posts found on it.</p>
      )}
      {charset === found.charset && <Preview preview={preview} />}
      <EncodingChoice source={source} charset={charset} isNeeded={false} onChange={setCharset} />
      {!action.isBusy && feeds.some(({ url }) => url === preview.url) && (
        <p class="note">You already follow this feed.</p>
      )}
      {question}
      {leftOutCount > 0 && !keepsEverything && (
        <p class="note">{counted(leftOutCount, 'older post')} will be left out, unless you keep its archive.</p>
      )}
      {!keepsEverything && <ArchiveChoice isOn={suitsArchive} />}
      <ChannelFields chosen={holdsFeeds ? [channel] : []} />
    </Form>
  );
}
