import { useDirectory } from '../state/session.ts';
import { Choice, Field, type Fields } from '../ui/form.tsx';

export const MAX_CHANNEL_NAME = 200;
export const MAX_QUERY = 500;

/** Gives the form's `channel` values: those that are ticked, and a new one. */
export function ChannelFields({ chosen }: { chosen: string[] }) {
  const channels = useDirectory().channels.filter(({ name, allLinks }) => !allLinks || chosen.includes(name));
  return (
    <>
      {channels.length > 0 && (
        <fieldset class="channel-choices">
          <legend>Channels</legend>
          {channels.map(({ name }) => (
            <label key={name}>
              <input type="checkbox" name="channel" value={name} defaultChecked={chosen.includes(name)} />
              <bdi>{name}</bdi>
            </label>
          ))}
        </fieldset>
      )}
      <Field label="New channel" name="channel" maxLength={MAX_CHANNEL_NAME} placeholder="Optional" />
    </>
  );
}

export function ArchiveChoice({ isOn, onChange }: { isOn: boolean; onChange?(isOn: boolean): void }) {
  const hint = 'For a weekly blog or a podcast: collect every post, and never let one expire.';
  return <Choice name="archive" label="Keep its archive" hint={hint} isOn={isOn} onChange={onChange} />;
}

/** For a site that asks for a password. `addressIn` reads them. */
export function PasswordFields() {
  return (
    <>
      <Field label="User name" name="user" autocapitalize="off" spellcheck={false} />
      <Field
        label="Password"
        hint="It is kept on this server, and sent only to that site."
        name="password"
        type="password"
        autocomplete="new-password"
      />
    </>
  );
}

/** The form's address, with the user name and password in it if any were given. */
export function addressIn(fields: Fields): string {
  const address = fields.text('url');
  const credentials = [fields.text('user'), fields.verbatim('password')];
  if (!credentials.some(Boolean)) return address;
  const userInfo = credentials.map(encodeURIComponent).join(':');
  return address.replace(/^(\w+:\/\/)?(?:[^/?#]*@)?/, (_, scheme = 'https://') => `${scheme}${userInfo}@`);
}
