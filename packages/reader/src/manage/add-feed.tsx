import { errorDetailOf, isExpired, type PreviewFeedResponse, timeOf } from '@freshet/client';
import { useState } from 'preact/hooks';
import { episodeOf } from '../player/episode.ts';
import { closeOverlay, navigate } from '../state/route.tsx';
import { PATIENTLY, useDirectory, useSession } from '../state/session.ts';
import { Button } from '../ui/buttons.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { AddressField, type Fields, Form, useAction } from '../ui/form.tsx';
import { toast, toastFailure } from '../ui/toast.tsx';
import { CUT_SHORT } from '../words/explain.ts';
import { ago, counted, headlineOf, siteOf } from '../words/format.ts';
import { ArchiveChoice, addressIn, ChannelFields, PasswordFields } from './fields.tsx';

const PREVIEWED_ITEMS = 4;

interface Found {
  typed: string;
  /** With any password, which the preview's address lacks. */
  address: string;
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
    <Dialog title="Add a feed" onClose={closeOverlay}>
      {found ? (
        <SubscribeForm found={found} channel={channel} onBack={() => setFound(undefined)} />
      ) : (
        <AddressForm address={address} onFound={onFound} />
      )}
    </Dialog>
  );
}

function AddressForm({ address, onFound }: { address: string; onFound(found: Found): void }) {
  const { collector } = useSession().freshet;
  const action = useAction();
  const [needsPassword, setNeedsPassword] = useState(false);
  if (!needsPassword && action.error && errorDetailOf(action.error).publisherStatus === 401) setNeedsPassword(true);

  async function look(fields: Fields, signal: AbortSignal) {
    const url = addressIn(fields);
    const options = { ...PATIENTLY, signal };
    const recent = await collector.previewFeed({ url }, options);
    const leftOutCount = recent.result?.itemsOutsideWindow ?? 0;
    const isAllOld = recent.items.length === 0 && leftOutCount > 0;
    const preview = isAllOld ? await collector.previewFeed({ url, overrides: { archive: true } }, options) : recent;
    // Posts are collected for longer than they are shown.
    const wouldShowNothing =
      preview.items.length > 0 && preview.items.every((item) => isExpired(timeOf(item), Date.now()));
    const suitsArchive = isAllOld || wouldShowNothing || preview.items.some(episodeOf);
    onFound({ typed: fields.text('url'), address: url, preview, leftOutCount, suitsArchive });
  }
  return (
    <Form action={action} submitLabel={action.isBusy ? 'Looking…' : 'Preview'} onSubmit={look}>
      <AddressField label="Address of a feed or a site" placeholder="example.com" defaultValue={address} autofocus />
      {needsPassword && <PasswordFields />}
    </Form>
  );
}

function SubscribeForm({ found, channel, onBack }: { found: Found; channel: string; onBack(): void }) {
  const { freshet, directory } = useSession();
  const { feeds, channels } = useDirectory();
  const action = useAction();
  const { address, preview, leftOutCount, suitsArchive } = found;
  const holdsFeeds = channels.some(({ name, allLinks }) => name === channel && !allLinks);

  // Closing the form does not take back the subscription. Its outcome is then told without moving the reader.
  async function subscribe(fields: Fields, closed: AbortSignal) {
    const overrides = fields.isChecked('archive') ? { archive: true } : {};
    const adding = freshet.collector.addFeedLink(
      { url: address, channels: fields.texts('channel'), overrides },
      PATIENTLY,
    );
    adding.catch((cause) => closed.aborted && toastFailure(cause));
    const { feedLink } = await adding;
    await directory.refresh();
    if (closed.aborted) toast(`Added ${feedLink?.title}.`);
    else navigate({ feed: feedLink?.id ?? '' });
  }
  return (
    <Form action={action} submitLabel="Subscribe" buttons={<Button onClick={onBack}>Back</Button>} onSubmit={subscribe}>
      <Preview preview={preview} />
      {!action.isBusy && feeds.some(({ url }) => url === preview.url) && (
        <p class="note">You already follow this feed.</p>
      )}
      {leftOutCount > 0 && (
        <p class="note">{counted(leftOutCount, 'older post')} will be left out, unless you keep its archive.</p>
      )}
      <ArchiveChoice isOn={suitsArchive} />
      <ChannelFields chosen={holdsFeeds ? [channel] : []} />
    </Form>
  );
}

function Preview({ preview: { title, url, items, result } }: { preview: PreviewFeedResponse }) {
  return (
    <section class="preview" aria-label="Preview">
      <h3 dir="auto">{title || siteOf(url)}</h3>
      <p class="quiet">{[siteOf(url), ...(result?.cutShort ? [CUT_SHORT] : [])].join(' · ')}</p>
      <ul>
        {items.slice(0, PREVIEWED_ITEMS).map((item, index) => (
          <li key={index}>
            <bdi>{headlineOf(item)}</bdi>
            <span class="quiet">{ago(timeOf(item), Date.now())}</span>
          </li>
        ))}
        {items.length === 0 && <li class="quiet">It has no posts yet.</li>}
      </ul>
    </section>
  );
}
