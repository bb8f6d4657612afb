import type { AddFeedLinkResponse } from '@freshet/client';
import { useSession } from '../state/session.ts';
import { useAction } from '../state/use-action.ts';
import { Dialog } from '../ui/dialog.tsx';
import { onSubmit } from '../ui/form.ts';
import { Problem } from '../ui/problem.tsx';

interface Props {
  channels: string[];
  /** The channel on show, which the feed joins unless the user says otherwise. */
  channel: string;
  onAdded(response: AddFeedLinkResponse): void;
  onClose(): void;
}

export function AddFeed({ channels, channel, onAdded, onClose }: Props) {
  const { freshet } = useSession();
  const action = useAction();
  const add = onSubmit((field) =>
    action.run(async () => {
      const response = await freshet.collector.addFeedLink({
        url: field('url'),
        channels: field('channel') ? [field('channel')] : [],
        overrides: field('archive') ? { archive: true } : {},
      });
      onAdded(response);
    }),
  );
  return (
    <Dialog title="Add a feed" onClose={onClose}>
      <form class="form" onSubmit={add}>
        <label class="field">
          Address of a feed or a site
          <input
            name="url"
            required
            autofocus
            inputMode="url"
            autocapitalize="off"
            spellcheck={false}
            placeholder="example.com/feed.xml"
          />
        </label>
        <label class="field">
          <span>
            Channel <small>optional</small>
          </span>
          <input name="channel" list="channel-names" maxLength={200} defaultValue={channel} autocomplete="off" />
        </label>
        <datalist id="channel-names">
          {channels.map((name) => (
            <option key={name} value={name} />
          ))}
        </datalist>
        <label class="choice">
          <input type="checkbox" name="archive" />
          <span>
            Keep its archive
            <small>For a weekly blog or a podcast: collect every entry, and never let one expire.</small>
          </span>
        </label>
        <Problem error={action.error} />
        <div class="actions">
          <button type="submit" class="button primary" aria-busy={action.isBusy}>
            {action.isBusy ? 'Fetching…' : 'Add feed'}
          </button>
        </div>
      </form>
    </Dialog>
  );
}
