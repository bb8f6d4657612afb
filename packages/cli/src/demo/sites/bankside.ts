import type { Site } from '../site.ts';

/** A podcast. */
export const bankside: Site = {
  slug: 'bankside',
  title: 'Bankside Radio',
  tagline: 'A microphone, left beside some water',
  language: 'en',
  channels: ['Podcasts'],
  icon: { scene: 'strands', palette: 'violet' },
  format: 'rss',
  hasPicturesInFeed: true,
  entries: [
    {
      slug: 'the-weir',
      hoursAgo: 0.2,
      seconds: 252,
      title: 'Four minutes at the weir',
      summary: 'Nobody speaks in this episode. Listeners have called it our best.',
      picture: { scene: 'lake', palette: 'violet' },
      paragraphs: [
        'We set the microphone on the sluice gate at dusk, pointed it at the white water, and went to look for the flask. This is what it heard while we were away.',
        'Water itself is nearly silent. The sound of a weir is the sound of bubbles, each ringing like a very small bell as it is made, and there are some millions of them in this recording.',
      ],
    },
    {
      slug: 'shingle',
      hoursAgo: 8,
      seconds: 95,
      title: 'A shingle beach, breathing',
      summary: 'One wave every nine seconds, recorded from a dry place that did not stay dry.',
      picture: { scene: 'sea', palette: 'dawn' },
      paragraphs: [
        'A long swell had come a thousand miles to reach this beach, and it seemed rude not to record it. The waves arrive nine seconds apart, which is about the pace of someone fast asleep.',
        'The episode is shorter than we had planned, for a reason that the tide tables would have told us. The microphone is drying on the stove and is expected to recover.',
      ],
    },
  ],
};
