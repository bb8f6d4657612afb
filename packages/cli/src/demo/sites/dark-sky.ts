import type { Site } from '../site.ts';

export const darkSky: Site = {
  slug: 'dark-sky',
  title: 'Dark Sky Notes',
  tagline: 'Astronomy for people with a garden chair',
  language: 'en',
  channels: ['Science'],
  icon: { scene: 'orbits', palette: 'midnight' },
  format: 'atom',
  hasPicturesInFeed: false,
  entries: [
    {
      slug: 'meteors-after-midnight',
      hoursAgo: 0.3,
      title: 'Why the best meteors come after midnight',
      summary: 'In the evening you ride on the back of the Earth. Towards dawn you are on the windscreen.',
      picture: { scene: 'nightSky', palette: 'violet' },
      paragraphs: [
        'A car collects more insects on its windscreen than on its rear window, and a planet is no different. The Earth moves round the Sun at thirty kilometres a second, and the side that faces forward is the side where it is morning.',
        'In the evening, a grain of comet dust has to catch us up, and the few that manage it arrive slowly. After midnight the turning Earth carries you round to the front, where the same dust is met head on. There are more meteors, and they are faster and brighter.',
        'No equipment helps. A telescope shows a patch of sky the size of a coin, and the meteor will be somewhere else. Take a chair that leans back, twice the clothing that seems reasonable, and an hour that you do not mind losing.',
      ],
    },
    {
      slug: 'green-fireball',
      hoursAgo: 0.45,
      title: 'Green fireball over Gannet Sound was a meteor the size of a loaf',
      summary: 'Three cameras caught the fireball before dawn, and a sonic boom reached Skerry Harbour.',
      picture: { scene: 'nightSky', palette: 'aurora' },
      paragraphs: [
        'For four seconds this morning it was possible to read a newspaper on the shore of Gannet Sound, provided that one did not mind it being green. Three cameras saw the fireball, which is enough to draw its path.',
        'It arrived at seventeen kilometres a second and weighed about as much as a spaniel. The colour came from magnesium, boiling off its surface. Whatever was left fell into ninety metres of water, where it is likely to stay.',
      ],
    },
    {
      slug: 'planets-in-a-line',
      hoursAgo: 2.4,
      title: 'Five planets, one line across the sky',
      summary: 'They are not really lining up. You are seeing the flatness of the solar system from inside.',
      picture: { scene: 'orbits', palette: 'midnight' },
      paragraphs: [
        'Whenever several planets are up at once, they lie along a single arc, and someone announces an alignment. But they could hardly do anything else. The solar system is about as flat as a pancake, and we are looking at it from within the batter.',
        'It is flat because it was once a cloud with a slight spin. As the cloud fell inward it turned faster, and collisions cancelled every motion except the one that all its parts shared. What remained was a disc, and the planets still run in its grooves.',
        'Find two of them, join them up and tilt your head until that line is level. With a little patience the sky stops being a dome. You are standing on the side of a ball, looking out across the floor of the solar system.',
      ],
    },
    {
      slug: 'lights-out',
      hoursAgo: 7,
      title: 'The village that turned its street lights down',
      summary: 'Warmer lamps, pointed at the ground, brought back the Milky Way and halved the bill.',
      picture: { scene: 'nightSky', palette: 'aurora' },
      paragraphs: [
        'Upper Marl did not set out to see the stars. It set out to spend less on electricity, and found that a third of the light it paid for was going sideways into bedrooms or straight up.',
        'The new lamps are amber, have hoods, and drop to a quarter of their strength at eleven. The pavements are easier to see than before, since nothing dazzles. Most residents did not notice the dimming until it was mentioned in the newsletter.',
        'What they did notice was a pale stripe over the church, which was reported twice as smoke. The pub now keeps a box of binoculars behind the bar.',
      ],
    },
    {
      slug: 'averted-vision',
      hoursAgo: 16,
      title: 'To see a faint galaxy, look slightly away',
      summary: 'The centre of your eye is built for daylight. The night shift works just off to the side.',
      picture: { scene: 'nightSky', palette: 'midnight' },
      paragraphs: [
        'The spot that you read with is packed with cones, which see colour and detail and need plenty of light. The rods, which can answer to a handful of photons, are crowded out to the surrounding retina. At night you are nearly blind to whatever you stare at.',
        'So put the galaxy a hand’s breadth to one side of your gaze, and attend to it without looking. A smudge appears, and grows. Glance at it in triumph and it is gone.',
        'Rods need half an hour of darkness to reach their best, and one look at a phone undoes much of it. This is the hardest part of the technique.',
      ],
    },
    {
      slug: 'moon-illusion',
      hoursAgo: 22,
      title: 'The rising Moon is not bigger, and you can prove it',
      summary: 'All you need is a fingernail and an outstretched arm.',
      picture: { scene: 'sea', palette: 'violet' },
      paragraphs: [
        'It comes up behind the harbour as large as a barn, and by midnight it has shrunk to a coin. Everybody sees this, and no camera ever has. If anything the rising Moon is a little smaller, being farther from you by the radius of the Earth.',
        'Hold out your arm and cover it with the nail of your little finger, then do the same when it is high. It fits just as easily both times. The swelling happens somewhere behind your eyes, and there is still no agreement on exactly how.',
        'Knowing this makes no difference whatever. Lower your hand and there it is again, enormous.',
      ],
    },
  ],
};
