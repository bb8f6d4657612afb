// The ways in for others: a key for an app, and a secret address for a list. Each is shown once, and can be withdrawn.

import { MAX_NAME_LENGTH } from '@freshet/base/contract';
import { pagesOf } from '@freshet/client';
import { useEffect, useState } from 'preact/hooks';
import type { Route } from '../state/route.tsx';
import { useDirectory, useFeed, useSession } from '../state/session.ts';
import { BASE_URL } from '../state/storage.ts';
import { DangerButton } from '../ui/buttons.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Field, type Fields, Form, NameField, Problem, useAction } from '../ui/form.tsx';

export function ConnectApp() {
  const { freshet, token } = useSession();
  const { accounts } = freshet;
  const { account } = useDirectory();
  const action = useAction();
  const [key, setKey] = useState('');
  // The server lets no key make another.
  const canMakeKeys = token !== undefined && !token.startsWith('fk_');

  async function makeKey(fields: Fields) {
    setKey((await accounts.createApiKey({ label: fields.text('name') })).key);
  }
  return (
    <Dialog title="Connect an app">
      <div class="form">
        {canMakeKeys && !key ? (
          <Form action={action} submitLabel="Make a key" onSubmit={makeKey}>
            <NameField
              label="Name of the app or device"
              hint="Each gets a key of its own, so that you can revoke it alone."
              placeholder="Phone"
            />
          </Form>
        ) : (
          <>
            <p>
              In the app, add an account of the kind <strong>FreshRSS</strong> or <strong>Google Reader API</strong>,
              with these:
            </p>
            <Copyable label="Server" value={BASE_URL.href} />
            <Copyable label="User name" value={account} />
            {key ? (
              <Copyable label="Password" value={key} hint="It is shown only this once." />
            ) : (
              <p class="note">
                {token
                  ? 'The password is a key: the one that you signed in with, or another from whoever runs this server.'
                  : 'Any password will do. This server has no sign-in, so only apps on its own machine can connect.'}
              </p>
            )}
          </>
        )}
        {token && (
          <Grants
            key={key}
            title="Keys"
            verb="Revoke"
            fetchPage={(paging) => accounts.listApiKeys(paging)}
            grantsIn={({ apiKeys }) => apiKeys.map(({ id, label }) => ({ id, name: label || 'Unnamed' }))}
            withdraw={(apiKeyId) => accounts.revokeApiKey({ apiKeyId })}
          />
        )}
      </div>
    </Dialog>
  );
}

export function ShareList({ route: { channel, feed, label, query, show } }: { route: Route }) {
  const { feeds } = useSession().freshet;
  const action = useAction();
  const [url, setUrl] = useState('');
  const name = useFeed(feed)?.title || label || channel || query || (show === 'saved' ? 'Saved' : 'All items');

  async function share(fields: Fields) {
    const selection = { channel, feedLinkIds: feed ? [feed] : [], label, query, saved: show === 'saved' };
    setUrl((await feeds.createShare({ ...selection, title: fields.text('name') })).url);
  }
  return (
    <Dialog title="Share this list">
      <div class="form">
        {url ? (
          <Copyable
            label="Address of the feed"
            value={url}
            hint="Anyone who has it can follow the list. It is shown only this once."
          />
        ) : (
          <Form action={action} submitLabel="Make an address" onSubmit={share}>
            <NameField
              label="Title"
              hint="The list becomes a feed at a secret address, with read and unread items of any date. Feeds that need a password are left out."
              defaultValue={name.slice(0, MAX_NAME_LENGTH)}
            />
          </Form>
        )}
        <Grants
          key={url}
          title="Shared lists"
          verb="Stop sharing"
          fetchPage={(paging) => feeds.listShares(paging)}
          grantsIn={({ shares }) => shares.map(({ id, title }) => ({ id, name: title }))}
          withdraw={(shareId) => feeds.deleteShare({ shareId })}
        />
      </div>
    </Dialog>
  );
}

/** It selects itself, since the clipboard is closed to pages that are not on https. */
function Copyable(props: { label: string; value: string; hint?: string }) {
  return <Field {...props} readOnly onFocus={({ currentTarget }) => currentTarget.select()} />;
}

interface Grant {
  id: string;
  name: string;
}

interface GrantsProps<Page> {
  title: string;
  verb: string;
  fetchPage(paging: { pageSize: number; pageToken: string }): Promise<Page>;
  grantsIn(page: Page): Grant[];
  withdraw(id: string): Promise<unknown>;
}

/** The keys or the shares that exist, each with a button that ends it. */
function Grants<Page extends { nextPageToken: string }>(props: GrantsProps<Page>) {
  const { title, verb, fetchPage, grantsIn, withdraw } = props;
  const action = useAction();
  const [grants, setGrants] = useState<Grant[]>([]);
  async function load() {
    const all: Grant[] = [];
    for await (const page of pagesOf({}, fetchPage)) all.push(...grantsIn(page));
    setGrants(all);
  }
  useEffect(() => void action.run(load), []);
  return (
    <>
      <Problem error={action.error} />
      {grants.length > 0 && (
        <section class="grants" aria-label={title}>
          <h3>{title}</h3>
          {grants.map(({ id, name }) => (
            <div key={id} class="feed-row">
              <bdi class="feed-facts">{name}</bdi>
              <DangerButton
                label={verb}
                confirmation={`${verb} for good`}
                onClick={() => action.run(() => withdraw(id).then(load))}
              />
            </div>
          ))}
        </section>
      )}
    </>
  );
}
