import { mix, type Palette } from './palettes.ts';
import { band, glowingDisc, HEIGHT, pointsOf, type Random, repeat, skyline, stars, WIDTH } from './shapes.ts';

/** A quarter circle, a half circle, a triangle, a leaf and a dot, each in a square from -1 to 1. */
const MOTIFS = [
  'M-1,-1H1A2,2 0 0 1 -1,1z',
  'M-1,1A1,1 0 0 1 1,1zM-1,0A1,1 0 0 1 1,0z',
  'M-1,-1H1L-1,1z',
  'M-1,1A2,2 0 0 1 1,-1A2,2 0 0 1 -1,1z',
  'M-.6,0A.6,.6 0 0 1 .6,0A.6,.6 0 0 1 -.6,0z',
];

export function tiles(palette: Palette, random: Random): string {
  const colours = Object.values(palette);
  const [columns, size] = [7, WIDTH / 7];
  const below = (limit: number) => Math.floor(random(0, limit));
  return repeat(columns * Math.ceil(HEIGHT / size), (index) => {
    const ground = below(colours.length);
    const figure = (ground + 1 + below(colours.length - 1)) % colours.length;
    const centre = `${((index % columns) + 0.5) * size} ${(Math.floor(index / columns) + 0.5) * size}`;
    return `<g transform="translate(${centre}) scale(${size / 2 + 0.5}) rotate(${90 * below(4)})">
      <path d="M-1,-1H1V1H-1z" fill="${colours[ground]}"/><path d="${MOTIFS[below(MOTIFS.length)]}" fill="${colours[figure]}"/></g>`;
  });
}

/** Three ribbons, each of threads that blend from one curve into another. */
export function strands({ near, zenith, horizon, far, sun }: Palette, random: Random): string {
  const ribbon = (from: string, to: string) => {
    const [first, last] = [skyline(random, 250, 120, 2), skyline(random, 430, 140, 2)];
    return repeat(26, (thread) => {
      const share = thread / 25;
      const points = pointsOf((x) => first(x) * (1 - share) + last(x) * share);
      return `<polyline points="${points}" fill="none" stroke="${mix(from, to, share)}" stroke-width="2.6" opacity=".8"/>`;
    });
  };
  return band(0, HEIGHT, near, mix(near, zenith, 0.35)) + ribbon(zenith, far) + ribbon(far, sun) + ribbon(horizon, far);
}

export function orbits({ zenith, horizon, far, sun }: Palette, random: Random): string {
  const orbit = (index: number) => {
    const [across, angle] = [170 + index * 85, random(0, 2 * Math.PI)];
    const up = across * 0.42;
    const colour = mix(horizon, sun, random(0, 0.8));
    return `<ellipse rx="${across}" ry="${up}" fill="none" stroke="${sun}" stroke-width="2" opacity=".35"/>
      <circle cx="${across * Math.cos(angle)}" cy="${up * Math.sin(angle)}" r="${random(9, 28)}" fill="${colour}"/>`;
  };
  return `${band(0, HEIGHT, zenith, far)}${stars(random, 300, sun)}
    <g transform="translate(${WIDTH / 2} ${HEIGHT / 2}) rotate(${random(-22, -8)})">${glowingDisc(0, 0, 52, sun)}${repeat(5, orbit)}</g>`;
}
