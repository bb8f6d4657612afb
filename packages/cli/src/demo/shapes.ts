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

export const WIDTH = 1200;
export const HEIGHT = 675;

export type Random = (least: number, most: number) => number;
/** A height for each x. */
type Skyline = (x: number) => number;

export function repeat(count: number, draw: (index: number) => string): string {
  return Array.from({ length: count }, (_, index) => draw(index)).join('');
}

/** Waves of halving size around the height `y`. More octaves are more rugged. */
export function skyline(random: Random, y: number, amplitude: number, octaves: number): Skyline {
  const waves = Array.from({ length: octaves }, (_, octave) => ({
    size: amplitude / 2.05 ** octave,
    length: random(130, 200) / 2.1 ** octave,
    phase: random(0, 2 * Math.PI),
  }));
  return (x) => waves.reduce((sum, { size, length, phase }) => sum + size * Math.sin(x / length + phase), y);
}

export function pointsOf(line: Skyline): string {
  return repeat(WIDTH / 4 + 1, (step) => `${step * 4},${line(step * 4).toFixed(1)} `);
}

/** A vertical gradient, and the shape that `draw` fills with it. */
export function shaded(top: string, bottom: string, draw: (fill: string) => string): string {
  const id = `shade${top.slice(1)}${bottom.slice(1)}`;
  const stops = `<stop stop-color="${top}"/><stop offset="1" stop-color="${bottom}"/>`;
  return `<linearGradient id="${id}" x2="0" y2="1">${stops}</linearGradient>${draw(`url(#${id})`)}`;
}

export function band(from: number, to: number, top: string, bottom: string): string {
  return shaded(top, bottom, (fill) => `<rect y="${from}" width="${WIDTH}" height="${to - from}" fill="${fill}"/>`);
}

/** Everything between `line` and `floor`. */
export function land(line: Skyline, floor: number, top: string, bottom: string): string {
  return shaded(
    top,
    bottom,
    (fill) => `<polygon points="${pointsOf(line)}${WIDTH},${floor} 0,${floor}" fill="${fill}"/>`,
  );
}

export function glowingDisc(x: number, y: number, radius: number, colour: string): string {
  const stops = `<stop stop-color="${colour}" stop-opacity=".7"/><stop offset=".35" stop-color="${colour}" stop-opacity=".2"/><stop offset="1" stop-color="${colour}" stop-opacity="0"/>`;
  return `<radialGradient id="glow">${stops}</radialGradient>
    <circle cx="${x}" cy="${y}" r="${radius * 6}" fill="url(#glow)"/><circle cx="${x}" cy="${y}" r="${radius}" fill="${colour}"/>`;
}

export function stars(random: Random, count: number, colour: string): string {
  return repeat(count, () => {
    const radius = 0.8 + 2.2 * random(0, 1) ** 5;
    return `<circle cx="${random(0, WIDTH)}" cy="${random(0, HEIGHT)}" r="${radius}" fill="${colour}" opacity="${random(0.3, 1)}"/>`;
  });
}

/** Conifers along `line`, tallest at the sides so that they frame the view. */
export function pines(random: Random, line: Skyline, count: number, tallest: number, colour: string): string {
  return repeat(count, () => {
    const x = random(0, WIDTH);
    const height = tallest * random(0.55, 1) * (0.3 + 0.7 * Math.abs((2 * x) / WIDTH - 1) ** 1.5);
    return repeat(5, (tier) => {
      const tip = line(x) + 4 - height * (1 - tier * 0.16);
      const spread = height * (0.08 + tier * 0.035);
      return `<path d="M${x},${tip} l${spread},${height * 0.36} h${-2 * spread}z" fill="${colour}"/>`;
    });
  });
}

/** Streaks of light on water under a sun at `x`, widening towards the viewer. */
export function glitter(random: Random, x: number, from: number, colour: string): string {
  return repeat(26, (row) => {
    const depth = row / 26;
    const width = random(30, 110) * (0.7 + depth * 1.6);
    const left = x - width / 2 + random(-40, 40) * depth;
    const top = from + 6 + (HEIGHT - from) * depth ** 1.4;
    return `<rect x="${left}" y="${top}" width="${width}" height="${2 + depth * 3}" rx="2" fill="${colour}" opacity="${0.75 - depth * 0.55}"/>`;
  });
}

export function birds(random: Random, colour: string): string {
  const [x, y] = [random(200, 900), random(110, 190)];
  return repeat(5, () => {
    const place = `translate(${x + random(-110, 110)} ${y + random(-45, 45)}) scale(${random(0.6, 1.2)}) rotate(${random(-15, 15)})`;
    return `<path d="M-14,-3q8,-5 14,4q6,-9 14,-4" transform="${place}" fill="none" stroke="${colour}" stroke-width="2.4" stroke-linecap="round" opacity=".7"/>`;
  });
}
