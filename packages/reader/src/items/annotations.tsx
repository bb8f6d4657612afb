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

/** An item's labels and note, and the way to change them. */
export function Annotations({ item }: { item: FeedItem }) {
  const canChange = useCanChange();
  const [isEditing, setEditing] = useState(false);
  if (isEditing) return <AnnotationForm item={item} onDone={() => setEditing(false)} />;
  return (
    <div class="annotations">
      <div class="chips">
        {item.labels.map((label) => (
          <Link key={label} class="chip" to={{ label }}>
            <Icon name="tag" />
            <bdi>{label}</bdi>
          </Link>
        ))}
        {canChange && <Chip icon="plus" label="Label or note" onClick={() => setEditing(true)} />}
      </div>
      {item.note && (
        <p class="note" dir="auto">
          {item.note}
        </p>
      )}
    </div>
  );
}

function AnnotationForm({ item, onDone }: { item: FeedItem; onDone(): void }) {
  const { views, directory } = useSession();
  // Only what differs from this is sent, so that a change made elsewhere meanwhile is not undone.
  const [before] = useState(item);
  const known = [...new Set([...useDirectory().labels.map(({ name }) => name), ...before.labels])];

  async function save(fields: Fields) {
    const [labels, note] = [fields.texts('label'), fields.text('note')];
    const change = {
      addLabels: labels.filter((label) => !before.labels.includes(label)),
      removeLabels: before.labels.filter((label) => !labels.includes(label)),
      ...(note !== before.note && { note }),
    };
    views.updateItems([item.id], change).then(() => directory.refresh(), toastFailure);
    onDone();
  }
  return (
    <div class="annotations editing">
      <Form action={useAction()} submitLabel="Keep" buttons={<Button onClick={onDone}>Cancel</Button>} onSubmit={save}>
        <NameFields kind="label" legend="Labels" known={known} chosen={before.labels} />
        <Field
          as="textarea"
          label="Note"
          hint="An item with a label or a note stays, however old it gets."
          name="note"
          rows={3}
          maxLength={MAX_NOTE_LENGTH}
          defaultValue={before.note}
        />
      </Form>
    </div>
  );
}
