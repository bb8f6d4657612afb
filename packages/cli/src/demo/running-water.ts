// An MP3 holds a spectrum for every 18 ms. Random spectra that thin out towards the treble sound like a stream, so
// they are written directly, and no encoder is needed.

/** MPEG-1 Layer III, mono, at 32 kbit/s and 32 kHz. */
const HEADER = Buffer.from([0xff, 0xfb, 0x18, 0xc0]);
const BYTES_PER_SECOND = 4000;
const FRAME_BYTES = 144;
/** The sound comes round again after this many frames, which is nine seconds. */
const LOOP_FRAMES = 250;
/** Lines of the spectrum go in fours. This many always fit in a frame. */
const QUADRUPLES = 60;
const USUAL_GAIN = 174;

const bits = (value: number, width: number) => value.toString(2).padStart(width, '0');

/** Each line is -1, 0 or 1. Four are coded as a bit for each, set when it is 0, and then the others' signs. */
function spectrum(): string {
  let coded = '';
  for (let index = 0; index < QUADRUPLES; index++) {
    const density = index === 0 ? 0 : 0.9 ** index;
    const lines = Array.from({ length: 4 }, () => Math.random() < density);
    coded += lines.map((isHeard) => (isHeard ? '0' : '1')).join('');
    coded += lines.map((isHeard) => (isHeard ? Math.round(Math.random()) : '')).join('');
  }
  return coded;
}

function frame(gain: number): Buffer {
  const spectra = [spectrum(), spectrum()];
  // For each: its length, no large values, its gain, no scale factors or special windows, and the code above.
  const sideInfo = spectra.map(({ length }) => bits(length, 12) + bits(0, 9) + bits(gain, 8) + bits(1, 30));
  const body = [bits(0, 18), ...sideInfo, ...spectra].join('').padEnd(8 * (FRAME_BYTES - HEADER.length), '0');
  return Buffer.concat([HEADER, Buffer.from(body.match(/.{8}/g)?.map((byte) => Number.parseInt(byte, 2)) ?? [])]);
}

export const byteLengthOf = (seconds: number) => Math.ceil((seconds * BYTES_PER_SECOND) / FRAME_BYTES) * FRAME_BYTES;

/** An MP3 of water that swells and sinks. */
export function runningWater(seconds: number): Buffer {
  const gainAt = (index: number) => Math.round(USUAL_GAIN + 3 * Math.sin((2 * Math.PI * index) / LOOP_FRAMES));
  const loop = Buffer.concat(Array.from({ length: LOOP_FRAMES }, (_, index) => frame(gainAt(index))));
  return Buffer.alloc(byteLengthOf(seconds), loop);
}
