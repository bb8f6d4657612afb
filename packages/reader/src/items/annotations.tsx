import { MAX_NOTE_LENGTH } from '@freshet/base/contract';
import type { FeedItem } from '@freshet/client';
import { useState } from 'preact/hooks';
import { NameFields } from '../manage/fields.tsx';
import { Link } from '../state/route.tsx';
import { useCanChange, useDirectory, useSession } from '../state/session.ts';
import { Button, Chip } from '../ui/buttons.tsx';
import { Field, type Fields, Form, useAction } from '../ui/form.tsx';
import { Icon } from '../ui/icon.tsx';
import { toastFailure } from '../ui/toast.tsx';

type Annotation = Pick<FeedItem, 'labels' | 'note'>;

interface Draft extends Annotation {
  /** Only what differs from this is sent, so that a change made elsewhere meanwhile is not undone. */
  before: Annotation;
}

/** An item's labels and note, and the way to change them. */
export function Annotations({ item }: { item: FeedItem }) {
  const canChange = useCanChange();
  const { views, directory } = useSession();
  const [draft, setDraft] = useState<Draft | undefined>(undefined);

  function keep(edited: Draft) {
    const { before, labels, note } = edited;
    const change = {
      addLabels: labels.filter((label) => !before.labels.includes(label)),
      removeLabels: before.labels.filter((label) => !labels.includes(label)),
      ...(note !== before.note && { note }),
    };
    setDraft(undefined);
    views.updateItems([item.id], change).then(directory.refresh, (cause) => {
      toastFailure(cause);
      // The form opens again, or what was typed would be lost.
      setDraft((open) => open ?? edited);
    });
  }
  const edit = () => setDraft({ before: item, labels: item.labels, note: item.note });
  if (draft) return <AnnotationForm draft={draft} onKeep={keep} onCancel={() => setDraft(undefined)} />;
  return (
    <div class="annotations">
      <div class="chips">
        {item.labels.map((label) => (
          <Link key={label} class="chip" to={{ label }}>
            <Icon name="tag" />
            <bdi>{label}</bdi>
          </Link>
        ))}
        {canChange && <Chip icon="plus" label="Label or note" onClick={edit} />}
      </div>
      {item.note && (
        <p class="note" dir="auto">
          {item.note}
        </p>
      )}
    </div>
  );
}

function AnnotationForm({ draft, onKeep, onCancel }: { draft: Draft; onKeep(edited: Draft): void; onCancel(): void }) {
  const known = [...new Set([...useDirectory().labels.map(({ name }) => name), ...draft.labels])];
  const save = async (fields: Fields) => onKeep({ ...draft, labels: fields.texts('label'), note: fields.text('note') });
  return (
    <div class="annotations editing">
      <Form
        action={useAction()}
        submitLabel="Keep"
        buttons={<Button onClick={onCancel}>Cancel</Button>}
        onSubmit={save}
      >
        <NameFields kind="label" legend="Labels" known={known} chosen={draft.labels} />
        <Field
          as="textarea"
          label="Note"
          hint="An item with a label or a note stays, however old it gets."
          name="note"
          rows={3}
          maxLength={MAX_NOTE_LENGTH}
          defaultValue={draft.note}
        />
      </Form>
    </div>
  );
}
