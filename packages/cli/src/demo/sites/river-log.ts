import type { Picture } from '../pictures/picture.ts';
import type { Entry, Site } from '../site.ts';

const SIGHTINGS = [
  ['A heron has taken up its post on the weir', 'It has not moved for so long that a wagtail is using it for shelter.'],
  ['Otter prints on the sandbar', 'Five toes, a dragged tail, and the remains of a crayfish on the flat stone.'],
  ['A kingfisher, going upstream in a hurry', 'One whistle, one blue streak, and everyone on the bridge missed it.'],
  ['The stepping stones are down to four', 'There were seven at breakfast. Walkers are advised to use the footbridge.'],
  ['Mayflies are up over the long pool', 'The trout have noticed, and the surface looks as though it were raining.'],
  ['A whole alder has just floated past', 'It cleared the middle arch with a hand to spare, carrying two ducks.'],
  ['The dipper is walking under water again', 'It strolls in off the rock, vanishes, and comes up dry with a caddis.'],
  ['Mist is lifting off the water meadows', 'The cattle are coming back into view from the horns downward.'],
  ['Swifts are drinking on the wing', 'Each leaves a single scratch on the pool, which heals behind it.'],
  ['The water has turned the colour of tea', 'That is peat from the high moor, so it must have rained up there.'],
  ['Three swans are holding up the ferry', 'Negotiations continue. The ferry has offered half a sandwich.'],
] as const;

const SCENES: Picture['scene'][] = ['lake', 'river', 'mountains'];
const LIGHTS: Picture['palette'][] = ['noon', 'ember', 'amber', 'dawn', 'moss', 'violet', 'frost'];

/** The log's entry number `index`. The sightings come round again, each time with another reading and picture. */
export function riverLogEntry(index: number): Entry {
  const [title, remark] = SIGHTINGS[index % SIGHTINGS.length] ?? SIGHTINGS[0];
  const levelAt = (entry: number) => 1.2 + 0.4 * Math.sin(entry / 7);
  const reading = `${levelAt(index).toFixed(2)} m and ${levelAt(index) > levelAt(index - 1) ? 'rising' : 'falling'}`;
  return {
    slug: `entry-${index + 1}`,
    hoursAgo: 0,
    title,
    summary: `${remark} River at ${reading}.`,
    picture: { scene: SCENES[index % SCENES.length] ?? 'lake', palette: LIGHTS[index % LIGHTS.length] ?? 'noon' },
    paragraphs: [
      `${title}. ${remark}`,
      `The gauge at Alder Ford reads ${reading}. It is a painted board on the second pier of the bridge, and its zero is the sill of a mill that is no longer there. Below one metre the ford can be waded; above one and a half, the towpath is part of the river.`,
      'The log is kept from the window of the old toll house. It records the level, which is its purpose, and whatever else goes by, which is why anybody reads it. A new entry is added every minute.',
    ],
  };
}

/** The site that goes on publishing while the demo runs. */
export const riverLog: Site = {
  slug: 'river-log',
  title: 'Alder Ford River Log',
  tagline: 'Minute by minute from the toll house window',
  language: 'en',
  channels: ['Outdoors'],
  icon: { scene: 'lake', palette: 'noon' },
  format: 'atom',
  hasPicturesInFeed: true,
  entries: [{ ...riverLogEntry(0), hoursAgo: 0.9 }],
};
