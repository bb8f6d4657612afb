export interface Palette {
  zenith: string;
  horizon: string;
  sun: string;
  /** The most distant land. */
  far: string;
  /** The nearest land. */
  near: string;
}

export const PALETTES = {
  dawn: { zenith: '#6f7fd1', horizon: '#ffcfa8', sun: '#fff6dd', far: '#d98fa6', near: '#2a2457' },
  ember: { zenith: '#d9466b', horizon: '#ffc56e', sun: '#fff3c9', far: '#e8705a', near: '#3d1238' },
  noon: { zenith: '#2f8fdd', horizon: '#d5f1f7', sun: '#fffdf0', far: '#6db6d6', near: '#0b3556' },
  moss: { zenith: '#62bfb4', horizon: '#fbf2c0', sun: '#fffef2', far: '#8cc79a', near: '#0c3b36' },
  amber: { zenith: '#3f9fb0', horizon: '#ffe3a3', sun: '#fffaeb', far: '#f0a35e', near: '#5a2122' },
  frost: { zenith: '#8fb0ea', horizon: '#fde8ee', sun: '#ffffff', far: '#b5bfe8', near: '#273668' },
  midnight: { zenith: '#080d33', horizon: '#3a6bb0', sun: '#fdf1cf', far: '#2d4a8c', near: '#060a22' },
  violet: { zenith: '#1b1150', horizon: '#e0688f', sun: '#ffe6b8', far: '#7a3f94', near: '#130b30' },
  aurora: { zenith: '#071a33', horizon: '#2fc4a2', sun: '#f0fbe0', far: '#16707c', near: '#04141f' },
} satisfies Record<string, Palette>;

/** The colour `share` of the way from one to the other. */
export function mix(from: string, to: string, share: number): string {
  const channel = (colour: string, at: number) => Number.parseInt(colour.slice(at, at + 2), 16);
  const channels = [1, 3, 5].map((at) => Math.round(channel(from, at) * (1 - share) + channel(to, at) * share));
  return `#${Buffer.from(channels).toString('hex')}`;
}
