import { type PreviewFeedResponse, timeOf } from '@freshet/client';
import { useEffect, useRef, useState } from 'preact/hooks';
import { PATIENTLY, useSession } from '../state/session.ts';
import { Field, fieldsOf, Problem } from '../ui/form.tsx';
import { CUT_SHORT } from '../words/explain.ts';
import { ago, headlineOf, siteOf } from '../words/format.ts';
import { addressIn } from './fields.tsx';

const PREVIEWED_ITEMS = 4;

export function Preview({ preview: { title, url, items, result } }: { preview: PreviewFeedResponse }) {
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

const ENCODINGS = {
  'utf-8': 'Unicode',
  'windows-1252': 'Western European',
  'windows-1250': 'Central European',
  'iso-8859-2': 'Central European',
  'windows-1251': 'Cyrillic',
  'koi8-r': 'Cyrillic',
  'windows-1253': 'Greek',
  'windows-1254': 'Turkish',
  'windows-1255': 'Hebrew',
  'windows-1256': 'Arabic',
  'windows-1257': 'Baltic',
  'windows-1258': 'Vietnamese',
  'windows-874': 'Thai',
  shift_jis: 'Japanese',
  'euc-jp': 'Japanese',
  gb18030: 'Simplified Chinese',
  big5: 'Traditional Chinese',
  'euc-kr': 'Korean',
};

interface Props {
  /** Where the feed is: by default, at the form's address, with its password. */
  source?: { url?: string; fromPage?: boolean };
  charset: string;
  /** Whether the feed is known to need it. Otherwise the choice is folded away. */
  isNeeded: boolean;
  onChange(charset: string): void;
}

/** A choice of encodings, which shows how the feed reads in the one that is picked. */
export function EncodingChoice({ source, charset, isNeeded, onChange }: Props) {
  const { collector } = useSession().freshet;
  const details = useRef<HTMLDetailsElement>(null);
  const [initial] = useState(charset);
  const [outcome, setOutcome] = useState<{ preview?: PreviewFeedResponse; error?: unknown }>({});
  useEffect(() => {
    setOutcome({});
    if (charset === initial) return;
    const outdated = new AbortController();
    const overrides = { archive: true, itemMaxCount: PREVIEWED_ITEMS, ...(charset && { charset }) };
    const url = addressIn(fieldsOf(details.current?.closest('form') ?? undefined));
    void collector
      .previewFeed({ url, ...source, overrides }, { ...PATIENTLY, signal: outdated.signal })
      .then(
        (preview) => ({ preview }),
        (error: unknown) => ({ error }),
      )
      .then((next) => outdated.signal.aborted || setOutcome(next));
    return () => outdated.abort();
  }, [charset]);

  return (
    <details ref={details} open={isNeeded || initial !== ''}>
      <summary>Is its text garbled?</summary>
      <div class="form">
        <Field
          as="select"
          label="Encoding"
          name="charset"
          value={charset}
          onChange={({ currentTarget }) => onChange(currentTarget.value)}
        >
          <option value="">As the feed says</option>
          {initial && !(initial in ENCODINGS) && <option>{initial}</option>}
          {Object.entries(ENCODINGS).map(([name, script]) => (
            <option key={name} value={name}>{`${script} (${name})`}</option>
          ))}
        </Field>
        <Problem error={outcome.error} />
        {outcome.preview && <Preview preview={outcome.preview} />}
      </div>
    </details>
  );
}
