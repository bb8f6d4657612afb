import { createHash } from 'node:crypto';
import sharp from 'sharp';
import {
  band,
  birds,
  glitter,
  glowingDisc,
  HEIGHT,
  land,
  mix,
  PALETTES,
  type Palette,
  pines,
  pointsOf,
  type Random,
  repeat,
  shaded,
  skyline,
  stars,
  WIDTH,
} from './shapes.ts';

/** Ranges from `top` down to `floor`, each darker than the one behind it and with mist at its foot. */
function ranges({ far, near, horizon }: Palette, random: Random, count: number, top: number, floor: number): string {
  return repeat(count, (index) => {
    const nearness = index / count;
    const colour = mix(far, near, nearness * 0.85);
    const line = skyline(random, top + (floor - top) * nearness * 0.85, (floor - top) * 0.15 * (1 - nearness / 2), 5);
    return land(line, floor, colour, mix(colour, horizon, 0.6 - nearness * 0.45));
  });
}

function foreground({ near }: Palette, random: Random, tallest: number): string {
  const line = skyline(random, HEIGHT - 40, 16, 2);
  return land(line, HEIGHT, near, near) + pines(random, line, 46, tallest, near);
}

function mountains(palette: Palette, random: Random): string {
  return [
    band(0, HEIGHT * 0.6, palette.zenith, palette.horizon),
    glowingDisc(random(250, 950), random(170, 230), 54, palette.sun),
    birds(random, palette.near),
    ranges(palette, random, 5, 300, HEIGHT),
    foreground(palette, random, 230),
  ].join('');
}

function lake(palette: Palette, random: Random): string {
  const { zenith, horizon, sun, near } = palette;
  const shore = 420;
  const sunX = random(400, 800);
  const view = [
    band(0, shore, zenith, horizon),
    glowingDisc(sunX, 185, 44, sun),
    ranges(palette, random, 3, 270, shore),
    pines(random, () => shore - 4, 130, 130, mix(palette.far, near, 0.85)),
  ].join('');
  return [
    `<g id="view">${view}</g><use href="#view" transform="translate(0 ${2 * shore}) scale(1 -1)"/>`,
    `<g opacity=".5">${band(shore, HEIGHT, horizon, mix(zenith, near, 0.5))}</g>`,
    glitter(random, sunX, shore, sun),
  ].join('');
}

function river(palette: Palette, random: Random): string {
  const { zenith, horizon, sun, far, near } = palette;
  const source = { x: random(480, 720), y: 370 };
  const phase = random(0, 2 * Math.PI);
  const bank = (side: number, step: number) => {
    const depth = step / 80;
    const middle = source.x + Math.sin(depth * 9 + phase) * 170 * depth;
    return `${middle + side * (5 + 190 * depth ** 2)},${source.y + (HEIGHT - source.y) * depth ** 1.7} `;
  };
  const course = repeat(81, (step) => bank(-1, step)) + repeat(81, (step) => bank(1, 80 - step));
  return [
    band(0, source.y, zenith, horizon),
    glowingDisc(source.x + random(-120, 120), 175, 48, sun),
    birds(random, near),
    ranges(palette, random, 3, 250, source.y + 1),
    band(source.y, HEIGHT, mix(far, near, 0.4), near),
    pines(random, () => source.y, 170, 60, mix(far, near, 0.6)),
    shaded(sun, mix(horizon, zenith, 0.7), (fill) => `<polygon points="${course}" fill="${fill}"/>`),
    pines(random, () => HEIGHT + 40, 22, 400, mix(near, '#000000', 0.3)),
  ].join('');
}

function sea({ zenith, horizon, sun, far, near }: Palette, random: Random): string {
  const level = 400;
  const sunX = random(300, 600);
  const headland = skyline(random, 0, 14, 5);
  const cloud = () =>
    `<rect x="${random(-100, WIDTH)}" y="${random(70, 320)}" width="${random(160, 380)}" height="${random(10, 22)}" rx="11" fill="${sun}" opacity="${random(0.15, 0.4)}"/>`;
  const sails = 'M0,-6V-120Q48,-60 58,-6zM-7,-6V-100L-52,-6zM-58,2H64L46,20H-44z';
  return [
    band(0, level, zenith, horizon),
    glowingDisc(sunX, level - random(50, 110), 66, sun),
    repeat(9, cloud),
    land((x) => level + 20 + headland(x) - Math.max(0, x - 760) ** 0.8, level + 60, mix(far, near, 0.35), far),
    band(level, HEIGHT, mix(horizon, zenith, 0.5), mix(zenith, near, 0.6)),
    glitter(random, sunX, level, sun),
    `<path d="${sails}" transform="translate(${sunX + random(220, 380)} ${level + 70})" fill="${near}"/>`,
    repeat(3, (row) => {
      const colour = mix(zenith, near, 0.6 + row * 0.18);
      return land(skyline(random, 590 + row * 30, 12, 3), HEIGHT, colour, mix(colour, near, 0.5));
    }),
    birds(random, near),
  ].join('');
}

function nightSky(palette: Palette, random: Random): string {
  const { zenith, horizon, sun } = palette;
  const meteor = () =>
    `<path d="M${random(100, 1100)},${random(30, 220)} l-150,78 l-1,-4z" fill="${sun}" opacity="${random(0.4, 0.9)}"/>`;
  return [
    band(0, HEIGHT * 0.85, zenith, horizon),
    stars(random, 520, sun),
    repeat(3, meteor),
    glowingDisc(random(200, 1000), random(140, 260), random(26, 50), sun),
    ranges(palette, random, 3, 470, HEIGHT),
    foreground(palette, random, 280),
  ].join('');
}

/** A quarter circle, a half circle, a triangle, a leaf and a dot, each in a square from -1 to 1. */
const MOTIFS = [
  'M-1,-1H1A2,2 0 0 1 -1,1z',
  'M-1,1A1,1 0 0 1 1,1zM-1,0A1,1 0 0 1 1,0z',
  'M-1,-1H1L-1,1z',
  'M-1,1A2,2 0 0 1 1,-1A2,2 0 0 1 -1,1z',
  'M-.6,0A.6,.6 0 0 1 .6,0A.6,.6 0 0 1 -.6,0z',
];

function tiles(palette: Palette, random: Random): string {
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
function strands({ near, zenith, horizon, far, sun }: Palette, random: Random): string {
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

function orbits({ zenith, horizon, far, sun }: Palette, random: Random): string {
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

const SCENES = { mountains, lake, river, sea, nightSky, tiles, strands, orbits };
const ICON_SIZE = 300;

export interface Picture {
  scene: keyof typeof SCENES;
  palette: keyof typeof PALETTES;
}

/** A JPEG of the scene. The same seed gives the same picture. */
export function paint({ scene, palette }: Picture, seed: string): Promise<Buffer> {
  const drawing = SCENES[scene](PALETTES[palette], randomFrom(seed));
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${HEIGHT}">${drawing}</svg>`;
  return sharp(Buffer.from(svg)).jpeg({ quality: 90, chromaSubsampling: '4:4:4' }).toBuffer();
}

/** The middle of the scene, as a square. */
export async function paintIcon(picture: Picture, seed: string): Promise<Buffer> {
  return sharp(await paint(picture, seed))
    .resize(ICON_SIZE, ICON_SIZE)
    .toBuffer();
}

function randomFrom(seed: string): Random {
  let draws = 0;
  return (least, most) => {
    const fraction = createHash('sha256').update(`${seed} ${draws++}`).digest().readUInt32BE() / 2 ** 32;
    return least + fraction * (most - least);
  };
}
