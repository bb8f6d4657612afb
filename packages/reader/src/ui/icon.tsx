const PATHS = {
  back: 'M4.5 13a7.6 7.6 0 1 0 1.8-6L4 9.5M4 4.5v5h5',
  bookmark: 'M7 4h10v16l-5-4-5 4z',
  check: 'M5 12.5l4.5 4.5L19 7.5',
  checks: 'M2 12.5L6.5 17 16 7.5M12 16l1 1 9.5-9.5',
  clock: 'M4 12a8 8 0 1 0 16 0 8 8 0 1 0-16 0M12 8v4l3 2',
  close: 'M6 6l12 12M18 6L6 18',
  down: 'M6 9l6 6 6-6',
  dot: 'M7 12a5 5 0 1 0 10 0 5 5 0 1 0-10 0',
  download: 'M12 4v11M7 11l5 5 5-5M5 20h14',
  hash: 'M10 4L8 20M16 4l-2 16M5 9h15M4 15h15',
  keyboard: 'M3 6h18v12H3zM7 10h.01M12 10h.01M17 10h.01M8 14h8',
  layers: 'M12 4l9 5-9 5-9-5zM3 14.5l9 5 9-5',
  menu: 'M4 7h16M4 12h16M4 17h16',
  note: 'M5 4h14v11l-5 5H5zM14 20v-5h5M9 9h6M9 12.5h2',
  out: 'M8 16L17 7M9 7h8v8',
  pause: 'M7 5h3v14H7zM14 5h3v14h-3z',
  person: 'M8 8a4 4 0 1 0 8 0 4 4 0 1 0-8 0M5 20a7 5.5 0 0 1 14 0',
  phone: 'M7 3h10v18H7zM11 17.5h2',
  play: 'M8 5l11 7-11 7z',
  plus: 'M12 5v14M5 12h14',
  pulse: 'M3 12h4l3-7 4 14 3-7h4',
  refresh: 'M19.5 13a7.6 7.6 0 1 1-1.8-6L20 9.5M20 4.5v5h-5',
  search: 'M4 11a7 7 0 1 0 14 0 7 7 0 1 0-14 0M16 16l4 4',
  sliders: 'M4 8h9M17 8h3M4 16h3M11 16h9M13 8a2 2 0 1 0 4 0 2 2 0 1 0-4 0M7 16a2 2 0 1 0 4 0 2 2 0 1 0-4 0',
  tag: 'M4 4h8l8 8-8 8-8-8zM8.5 8.5h.01',
  up: 'M6 15l6-6 6 6',
  upload: 'M12 16V5M7 9l5-5 5 5M5 20h14',
  waves: 'M4 7q4-3 8 0t8 0M4 12q4-3 8 0t8 0M4 17q4-3 8 0t8 0',
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" data-icon={name} viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

interface ButtonProps {
  name: IconName;
  label: string;
  /** For a button that switches something on and off. */
  isPressed?: boolean;
  /** Without it the button is disabled. */
  onClick: (() => unknown) | undefined;
}

export function IconButton({ name, label, isPressed, onClick }: ButtonProps) {
  return (
    <button
      type="button"
      class="icon-button"
      aria-label={label}
      title={label}
      aria-pressed={isPressed}
      disabled={!onClick}
      onClick={onClick}
    >
      <Icon name={name} />
    </button>
  );
}
