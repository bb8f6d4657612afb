import { MAX_NAME_LENGTH } from '@freshet/base/contract';
import { useState } from 'preact/hooks';
import { useDirectory, useSession } from '../state/session.ts';
import { Choice, Field, type Fields } from '../ui/form.tsx';

interface NameProps {
  kind: 'channel' | 'label';
  legend: string;
  known: string[];
  chosen: string[];
}

/** Gives the form's values named `kind`: those that are ticked, and a new one. */
export function NameFields({ kind, legend, known, chosen }: NameProps) {
  return (
    <>
      {known.length > 0 && (
        <fieldset class="name-choices">
          <legend>{legend}</legend>
          {known.map((name) => (
            <label key={name}>
              <input type="checkbox" name={kind} value={name} defaultChecked={chosen.includes(name)} />
              <bdi>{name}</bdi>
            </label>
          ))}
        </fieldset>
      )}
      <Field label={`New ${kind}`} name={kind} maxLength={MAX_NAME_LENGTH} placeholder="Optional" />
    </>
  );
}

export function ChannelFields({ chosen }: { chosen: string[] }) {
  const channels = useDirectory().channels.filter(({ name, allLinks }) => !allLinks || chosen.includes(name));
  return <NameFields kind="channel" legend="Channels" known={channels.map(({ name }) => name)} chosen={chosen} />;
}

const WAYS_TO_KEEP = [
  [false, 'The last day’s news', 'Posts leave after a day, unless you save them.'],
  [true, 'Everything', 'Every post stays, as in a classic reader.'],
] as const;

/** Asks an account with no feeds what to keep. `settle` stores the answer, after which the question is not put again. */
export function useKeepingQuestion() {
  const { freshet, directory } = useSession();
  const { feeds, isComplete, keepsEverything } = useDirectory();
  const [answer, setAnswer] = useState(false);
  const isOpen = isComplete && feeds.length === 0 && keepsEverything === undefined;

  async function settle(): Promise<void> {
    if (!isOpen) return;
    // The call replaces all defaults, and there may be others.
    const { defaultOverrides } = await freshet.accounts.getCaller({});
    // An import may just have brought the answer.
    if (defaultOverrides) defaultOverrides.archive ??= answer;
    await freshet.accounts.updateAccount({ defaultOverrides: defaultOverrides ?? { archive: answer } });
    directory.refreshSoon();
  }
  const question = isOpen && (
    <fieldset class="question">
      <legend>What should Freshet keep of your feeds?</legend>
      {WAYS_TO_KEEP.map(([isAll, label, hint]) => (
        <Choice
          key={label}
          type="radio"
          name="keeping"
          label={label}
          hint={hint}
          checked={answer === isAll}
          onChange={() => setAnswer(isAll)}
        />
      ))}
    </fieldset>
  );
  return { question, settle, keepsEverything: keepsEverything ?? answer };
}

export function ArchiveChoice({ isOn, onChange }: { isOn: boolean; onChange?(isOn: boolean): void }) {
  const hint = 'For a weekly blog or a podcast: collect every post, and never let one expire.';
  return (
    <Choice
      type="checkbox"
      name="archive"
      label="Keep its archive"
      hint={hint}
      defaultChecked={isOn}
      onChange={({ currentTarget }) => onChange?.(currentTarget.checked)}
    />
  );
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
