import { Dialog } from './dialog.tsx';

const SHORTCUTS = [
  ['j', 'Next item'],
  ['k', 'Previous item'],
  ['Enter', 'Read the item'],
  ['Esc', 'Close'],
  ['m', 'Mark as read, or unread'],
  ['A', 'Mark all as read'],
  ['z', 'Undo'],
  ['s', 'Save, or stop saving'],
  ['p', 'Play or pause an episode'],
  ['u', 'Show only unread items, or all'],
  ['S', 'Show saved items'],
  ['/', 'Search'],
  ['a', 'Add a feed'],
  ['f', 'List your feeds'],
  ['r', 'Check for new items'],
  ['?', 'This list'],
] as const;

const CHANGING_KEYS = new Set(['m', 'A', 'z', 's', 'a']);

export function Shortcuts({ canChange, onClose }: { canChange: boolean; onClose(): void }) {
  return (
    <Dialog title="Shortcuts" onClose={onClose}>
      <dl class="shortcuts">
        {SHORTCUTS.filter(([key]) => canChange || !CHANGING_KEYS.has(key)).map(([key, action]) => (
          <div key={key}>
            <dt>{action}</dt>
            <dd>
              <kbd>{key}</kbd>
            </dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}
