import { Dialog } from './dialog.tsx';

const SHORTCUTS = [
  ['j', 'Next item'],
  ['k', 'Previous item'],
  ['Enter', 'Read the item'],
  ['Esc', 'Close'],
  ['/', 'Search'],
  ['a', 'Add a feed'],
  ['f', 'Manage feeds'],
  ['r', 'Check for new items'],
  ['?', 'This list'],
];

export function Shortcuts({ onClose }: { onClose(): void }) {
  return (
    <Dialog title="Shortcuts" onClose={onClose}>
      <dl class="shortcuts">
        {SHORTCUTS.map(([key, action]) => (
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
