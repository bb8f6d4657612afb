import { createHash } from 'node:crypto';
import sharp from 'sharp';
import { lake, mountains, nightSky, river, sea } from './landscapes.ts';
import { PALETTES } from './palettes.ts';
import { orbits, strands, tiles } from './patterns.ts';
import { HEIGHT, type Random, WIDTH } from './shapes.ts';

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
