import type { Site } from '../site.ts';

export const watershed: Site = {
  slug: 'watershed',
  title: 'The Watershed',
  tagline: 'Rivers, coasts and the country between',
  language: 'en',
  channels: ['Outdoors'],
  icon: { scene: 'river', palette: 'moss' },
  format: 'rss',
  hasPicturesInFeed: true,
  entries: [
    {
      slug: 'spring-freshet',
      hoursAgo: 0.1,
      title: 'The thaw has reached the high valleys',
      summary: 'Five warm nights have set a winter of snow moving. The river will crest by the weekend.',
      picture: { scene: 'river', palette: 'dawn' },
      paragraphs: [
        'You hear it before you see it. Under the crust on the upper meadows there is a steady mutter of water, and by noon every cart track has become a brook. Five nights without frost have done what a month of sunny afternoons could not.',
        'Snow does not melt from the top so much as ripen all the way through. Each day’s meltwater sinks, freezes again and gives up its heat, until the whole pack stands at zero degrees and can hold no more. Then it lets go at once. The old word for the flood that follows is a freshet.',
        'Downstream, the rise arrives on a timetable. The afternoon’s melt takes nine hours to reach the ford, so the river is highest a little after midnight and lowest at lunch. Anyone who crosses at one o’clock should think carefully about how they mean to come back.',
        'It is also the river’s spring cleaning. A week of fast water rolls the gravel over, flushes the silt from between the stones and leaves a fresh layer of soil on the low fields. By the time it runs clear again, most of the channel will be in a slightly different place.',
      ],
    },
    {
      slug: 'fireball-over-the-sound',
      hoursAgo: 0.25,
      title: 'Boat crews watch a green fireball fall over Gannet Sound',
      summary: 'The fireball lit Gannet Sound from shore to shore before dawn, and a sonic boom followed.',
      picture: { scene: 'sea', palette: 'aurora' },
      paragraphs: [
        'The crab boats were waiting for the tide when the whole sound turned green. Every skerry stood out with its shadow swinging round it, and then the dark came back, thicker than before.',
        'The bang took three minutes to follow, by which time the crews had agreed on what they had seen. The gannets, who had slept through the light, left the cliff in a body and have not yet all returned.',
      ],
    },
    {
      slug: 'beaver-dams',
      hoursAgo: 1.6,
      title: 'Eleven beaver dams later, the brook runs all summer',
      summary: 'A stream that used to vanish in July now has ponds, frogs and a waiting list of herons.',
      picture: { scene: 'lake', palette: 'moss' },
      paragraphs: [
        'For as long as the parish has kept notes, Tansy Brook has dried up by the second week of July. Last year it did not, although it was the drier summer. The difference is a family of beavers and about forty tonnes of sticks.',
        'A beaver dam leaks, and that is its virtue. Storm water that once left the valley in an afternoon now takes a week, and while it waits it soaks sideways into the banks. In August the banks pay it back, cool and clear, a few litres a second.',
        'Not everyone is charmed. One footpath has had to move uphill, and the orchard’s lowest row now wears wire stockings. But the well at the bottom farm stands half a metre higher than it did, and that has ended more arguments than any meeting.',
      ],
    },
    {
      slug: 'slack-water',
      hoursAgo: 4.5,
      title: 'Twenty minutes of slack water',
      summary: 'Twice between breakfasts the strait stands still, and every small boat on the coast knows when.',
      picture: { scene: 'sea', palette: 'noon' },
      paragraphs: [
        'At full flood the water goes through Gannet Sound faster than most yachts can sail. It heaps up against the skerries, folds over on itself and makes a noise like distant traffic. Nobody argues with it. They anchor round the corner and put the kettle on.',
        'Then the noise thins. Weed that has lain flat for six hours stands up, the eddies unwind, and a dozen anchors come up together. For twenty minutes the most dangerous mile on the coast is a pond.',
        'Slack water is not the same moment as high water, which catches out a visitor or two each season. The sea behind the islands is still filling long after the harbour has begun to fall. The printed tables give the time to the minute; the locals watch the cormorants.',
      ],
    },
    {
      slug: 'larch-line',
      hoursAgo: 9,
      title: 'The larches are walking uphill',
      summary: 'Old postcards show bare scree where there is now a young forest.',
      picture: { scene: 'mountains', palette: 'amber' },
      paragraphs: [
        'The postcard shows a hut, a flagpole and a great deal of rock. Stand today where the photographer stood and you cannot see the hut at all. There is a larch in the way, and several hundred more behind it.',
        'A tree line is a truce between summer warmth and everything else: wind, creeping snow, hungry goats. Here the summers have lengthened and the goats have gone, and the forest has gained about the height of a church tower in a lifetime.',
        'It advances by ambush. Seedlings crouch for twenty years behind boulders, no taller than the winter’s snow, and then three kind summers in a row let a whole generation stand up together. The next front rank is already there, if you look down.',
      ],
    },
    {
      slug: 'valley-fog',
      hoursAgo: 14,
      title: 'Why the fog keeps to the valley floor',
      summary: 'Cold air flows downhill like slow water, and it pools in the same places every night.',
      picture: { scene: 'mountains', palette: 'frost' },
      paragraphs: [
        'On a clear, still night the hillsides lose their heat to the sky, and the air that touches them grows cold and heavy. It slides down the gullies at about walking pace, gathers behind walls and embankments, and fills the valley from the bottom.',
        'Old farms know the shoreline of this invisible lake. The houses and the plum trees stand just above it; the hay meadows lie below. Walk down the lane at dusk and you can feel the surface pass your ankles, then your knees.',
        'By morning the lake has turned white and has a flat top, as sharp as if it had been poured. It will last until the sun has warmed the slopes enough to stir it, which in midwinter can mean Thursday.',
      ],
    },
    {
      slug: 'straightened-river',
      hoursAgo: 31,
      title: 'Putting the bends back in a straightened river',
      summary: 'The old channel was still there under the barley, and showed up in a dry year.',
      picture: { scene: 'river', palette: 'amber' },
      paragraphs: [
        'The river was straightened to hurry floods away from the fields, and it did: it delivered them to the town. A century later the plan is to slow it down again, and the drawings were supplied by a drought.',
        'Barley stays green longer over deep, damp silt. From the air, in the last dry summer, the lost meanders stood out across four fields like handwriting. The diggers had only to follow the line until their buckets rang on the old gravel.',
        'The new course is seven hundred metres longer and, so far, rather bare. Nothing has been planted. The first flood is expected to bring everything that is needed.',
      ],
    },
  ],
};
