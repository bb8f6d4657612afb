const PATHS = {
  bin: 'M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13',
  close: 'M6 6l12 12M18 6L6 18',
  down: 'M6 9l6 6 6-6',
  download: 'M12 4v11M7 11l5 5 5-5M5 20h14',
  hash: 'M10 4L8 20M16 4l-2 16M5 9h15M4 15h15',
  keyboard: 'M3 6h18v12H3zM7 10h.01M12 10h.01M17 10h.01M8 14h8',
  lock: 'M5 11h14v9H5zM8 11V8a4 4 0 0 1 8 0v3',
  menu: 'M4 7h16M4 12h16M4 17h16',
  out: 'M8 16L17 7M9 7h8v8',
  plus: 'M12 5v14M5 12h14',
  pulse: 'M3 12h4l3-7 4 14 3-7h4',
  refresh: 'M19.5 13a7.6 7.6 0 1 1-1.8-6L20 9.5M20 4.5v5h-5',
  search: 'M4 11a7 7 0 1 0 14 0 7 7 0 1 0-14 0M16 16l4 4',
  up: 'M6 15l6-6 6 6',
  upload: 'M12 16V5M7 9l5-5 5 5M5 20h14',
  waves: 'M4 7q4-3 8 0t8 0M4 12q4-3 8 0t8 0M4 17q4-3 8 0t8 0',
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

export function IconButton({
  name,
  label,
  onClick,
}: {
  name: IconName;
  label: string;
  onClick: (() => void) | undefined;
}) {
  return (
    <button type="button" class="icon-button" aria-label={label} title={label} disabled={!onClick} onClick={onClick}>
      <Icon name={name} />
    </button>
  );
}
