import { MAX_NAME_LENGTH, MAX_QUERY_LENGTH } from '@freshet/base/contract';
import { closeOverlay, navigate } from '../state/route.tsx';
import { useDirectory, useSession } from '../state/session.ts';
import { DangerButton } from '../ui/buttons.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Field, type Fields, Form, NameField, useAction } from '../ui/form.tsx';
import { Objection } from '../words/explain.ts';

/** Reads a name that no other channel has. The server would merge the two, which cannot be undone. */
function useFreeName(ownName?: string): (fields: Fields) => string {
  const { channels } = useDirectory();
  return (fields) => {
    const wanted = fields.text('name');
    const isTaken = wanted !== ownName && channels.some(({ name }) => name === wanted);
    if (isTaken) throw new Objection('Another channel has that name.');
    return wanted;
  };
}

export function ChannelSettings({ name }: { name: string }) {
  const { freshet, directory } = useSession();
  const channel = useDirectory().channels.find((other) => other.name === name);
  const readName = useFreeName(name);
  const action = useAction();

  async function save(fields: Fields, closed: AbortSignal) {
    const [newName, query] = [readName(fields), fields.text('query')];
    if (query !== channel?.query) await freshet.collector.updateChannel({ channel: name, query });
    if (newName !== name) await freshet.collector.renameChannel({ channel: name, newName });
    await directory.refresh();
    if (closed.aborted) return;
    if (newName === name) closeOverlay();
    else navigate({ channel: newName });
  }

  async function remove(closed: AbortSignal) {
    await freshet.collector.removeChannel({ channel: name });
    if (!closed.aborted) navigate({});
    void directory.refresh();
  }

  const removal = (
    <DangerButton label="Remove channel" confirmation="Remove it; its feeds stay" onClick={() => action.run(remove)} />
  );
  return (
    <Dialog title={name}>
      <Form action={action} submitLabel="Save" buttons={removal} onSubmit={save}>
        <NameField label="Name" defaultValue={name} />
        <Field
          label="Keywords"
          hint={`Show only posts that match, from ${channel?.allLinks ? 'all your' : 'this channel’s'} feeds.`}
          name="query"
          defaultValue={channel?.query}
          required={channel?.allLinks}
          maxLength={MAX_QUERY_LENGTH}
        />
      </Form>
    </Dialog>
  );
}

/** Makes a keyword channel of a search. */
export function SaveSearch({ query }: { query: string }) {
  const { freshet, directory } = useSession();
  const readName = useFreeName();
  async function save(fields: Fields, closed: AbortSignal) {
    const channel = readName(fields);
    await freshet.collector.updateChannel({ channel, query, allLinks: true });
    await directory.refresh();
    if (!closed.aborted) navigate({ channel });
  }
  return (
    <Dialog title="Save this search">
      <Form action={useAction()} submitLabel="Save as a channel" onSubmit={save}>
        <NameField
          label="Name"
          hint={`The channel will gather posts that match “${query}” from all your feeds.`}
          defaultValue={query.slice(0, MAX_NAME_LENGTH)}
        />
      </Form>
    </Dialog>
  );
}
