import { useDirectory } from '../state/session.ts';
import { Choice, Field } from '../ui/form.tsx';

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

export function ArchiveChoice({ isOn }: { isOn: boolean }) {
  const hint = 'For a weekly blog or a podcast: collect every post, and never let one expire.';
  return <Choice name="archive" label="Keep its archive" hint={hint} isOn={isOn} />;
}
