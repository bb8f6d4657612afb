import { MAX_NAME_LENGTH, MAX_NOTE_LENGTH } from '@freshet/base/contract';
import { invalid } from '@freshet/base/errors';

/** What an account has done with an item. */
export interface ItemState {
  read: boolean;
  saved: boolean;
  labels: string[];
  note: string;
}

/** Whatever is not named stays as it is. */
export interface StateChange extends Partial<Omit<ItemState, 'labels'>> {
  addLabels?: string[];
  removeLabels?: string[];
}

export const MAX_LABELS = 100;
export const UNMARKED: ItemState = { read: false, saved: false, labels: [], note: '' };

export const isAnnotated = ({ labels, note }: ItemState): boolean => labels.length > 0 || note !== '';
export const holds = (state: ItemState): boolean => state.saved || isAnnotated(state);

export function stateAfter(before: ItemState, change: StateChange): ItemState {
  const { read = before.read, saved = before.saved, note = before.note, addLabels = [], removeLabels = [] } = change;
  const labels = [...new Set([...before.labels.filter((label) => !removeLabels.includes(label)), ...addLabels])].sort();
  if (labels.length > MAX_LABELS)
    throw invalid('add_labels', `would give an item ${labels.length} labels; the limit is ${MAX_LABELS}`);
  return { read, saved, labels, note };
}

/** All that either state has. The first one's note stays. */
export const mergeStates = (first: ItemState, second: ItemState): ItemState => ({
  read: first.read || second.read,
  saved: first.saved || second.saved,
  labels: [...new Set([...first.labels, ...second.labels])].slice(0, MAX_LABELS).sort(),
  note: first.note || second.note,
});

/** Which limit an imported state is past, if any. */
export function whyUnfit({ labels, note }: ItemState): string | undefined {
  if (labels.length > MAX_LABELS) return `has more than ${MAX_LABELS} labels`;
  if (labels.some((label) => label.length > MAX_NAME_LENGTH))
    return `has a label of over ${MAX_NAME_LENGTH} characters`;
  return note.length > MAX_NOTE_LENGTH ? `has a note of over ${MAX_NOTE_LENGTH} characters` : undefined;
}
