import type { Site } from '../site.ts';

/** With The Watershed and Dark Sky Notes it reports the fireball, which the server makes one story of. */
export const harbourPost: Site = {
  slug: 'harbour-post',
  title: 'Skerry Harbour Post',
  tagline: 'News from the quay',
  language: 'en',
  channels: ['Outdoors'],
  icon: { scene: 'sea', palette: 'amber' },
  format: 'rss',
  hasPicturesInFeed: true,
  entries: [
    {
      slug: 'fireball-wakes-harbour',
      hoursAgo: 0.35,
      title: 'Green fireball over Gannet Sound wakes Skerry Harbour',
      summary: 'A sonic boom rattled windows before dawn, after a green fireball crossed Gannet Sound.',
      picture: { scene: 'sea', palette: 'midnight' },
      paragraphs: [
        'Skerry Harbour was woken before dawn by a green light and then, just as it had gone back to sleep, by a bang. The lifeboat was launched in case it had been a flare, and came home with nothing but mackerel.',
        'The only damage is to a jar of pickled eggs, which walked off a shelf at the chandler’s. Its owner is asking whom to send the bill to.',
      ],
    },
  ],
};
