import { mix, type Palette } from './palettes.ts';
import {
  band,
  birds,
  glitter,
  glowingDisc,
  HEIGHT,
  land,
  pines,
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

export function mountains(palette: Palette, random: Random): string {
  return [
    band(0, HEIGHT * 0.6, palette.zenith, palette.horizon),
    glowingDisc(random(250, 950), random(170, 230), 54, palette.sun),
    birds(random, palette.near),
    ranges(palette, random, 5, 300, HEIGHT),
    foreground(palette, random, 230),
  ].join('');
}

export function lake(palette: Palette, random: Random): string {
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

export function river(palette: Palette, random: Random): string {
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

export function sea({ zenith, horizon, sun, far, near }: Palette, random: Random): string {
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

export function nightSky(palette: Palette, random: Random): string {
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
