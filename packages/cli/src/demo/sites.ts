import type { Picture } from './pictures.ts';
import type { Entry, Site } from './site.ts';

const watershed: Site = {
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

const darkSky: Site = {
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

const slowSoftware: Site = {
  slug: 'slow-software',
  title: 'Slow Software',
  tagline: 'On programs that are meant to last',
  language: 'en',
  channels: ['Technology'],
  icon: { scene: 'tiles', palette: 'ember' },
  format: 'json',
  hasPicturesInFeed: true,
  entries: [
    {
      slug: 'not-modified',
      hoursAgo: 0.7,
      title: 'In praise of 304 Not Modified',
      summary: 'The most courteous exchange on the web is two machines agreeing that nothing has happened.',
      picture: { scene: 'tiles', palette: 'amber' },
      paragraphs: [
        'Most of the time, the answer to “is there any news?” is no. A feed that changes twice a week and is polled every half hour gives that answer more than three hundred times for each time it has something to say.',
        'HTTP has a way to make this cheap. The server labels each version of a document, the client hands the label back, and if it still applies the reply is a status line and no body. A hundred kilobytes become a couple of hundred bytes.',
        'The only trick is to resist being clever. Do not tidy the label, strip its quotes or reformat the date. It is a cloakroom ticket: it means nothing to you, and it works only if you return the one you were given.',
      ],
    },
    {
      slug: 'jitter',
      hoursAgo: 3.2,
      title: 'A little randomness keeps the herd apart',
      summary: 'A thousand clients that all retry after exactly one minute are a second outage, on a timer.',
      picture: { scene: 'strands', palette: 'ember' },
      paragraphs: [
        'The server was down for forty seconds. It came back, served happily for twenty more, and fell over again. It went on like this, once a minute, until somebody noticed that every client had been told to wait one minute after an error.',
        'An outage is a starting gun. Requests that were spread evenly before it leave in step afterwards, and doubling the delay only makes the waves farther apart. Nothing in the system will ever separate them again unless you add it.',
        'The cure is one line: wait a random part of the time that you meant to wait. It feels sloppy, and it turns a wall of water back into rain.',
      ],
    },
    {
      slug: 'every-queue',
      hoursAgo: 10.5,
      title: 'Every queue has a limit, whether or not you chose it',
      summary: 'If you did not pick the number, it is the size of your memory.',
      picture: { scene: 'tiles', palette: 'noon' },
      paragraphs: [
        'A queue absorbs a burst. It cannot absorb a trend. If work arrives even slightly faster than it leaves, the line grows until something that you did not design makes it stop.',
        'Long before that, the queue has become useless. The request at the front has waited so long that its caller has given up and sent another, and the server is now fully occupied in answering questions that nobody is listening to.',
        'Decide how long a caller will wait, multiply by how fast you can serve, and refuse whatever does not fit. A prompt no is an answer that a client can do something with.',
      ],
    },
    {
      slug: 'pull-the-plug',
      hoursAgo: 19.5,
      title: 'Test your shutdown by skipping it',
      summary: 'A program that survives having its plug pulled needs very little else.',
      picture: { scene: 'strands', palette: 'moss' },
      paragraphs: [
        'There are two ways for a program to stop, and only one of them is guaranteed to be available. Power fails, memory runs out, and an impatient operator types the number nine.',
        'So the recovery path has to work in any case, and a path that runs once a year does not. Run it every day. Kill the process in the middle of its busiest moment, start it again, and count what was lost and what was done twice.',
        'When both counts are zero, a graceful shutdown becomes what it should have been all along: a courtesy to the people who are connected, with nothing depending on it.',
      ],
    },
  ],
};

const yamakawa: Site = {
  slug: 'yamakawa',
  title: '山と川の手帖',
  tagline: '季節を歩く、小さな読みもの',
  language: 'ja',
  channels: ['Outdoors', '日本語'],
  icon: { scene: 'mountains', palette: 'dawn' },
  format: 'rss',
  hasPicturesInFeed: false,
  entries: [
    {
      slug: 'unkai',
      hoursAgo: 0.5,
      title: '雲海に出会える朝の、三つの条件',
      summary: '前の日の雨、よく晴れた夜、そして風がないこと。あとは早起きするだけです。',
      picture: { scene: 'mountains', palette: 'ember' },
      paragraphs: [
        '午前四時、峠の駐車場にはもう数台の車が止まっていました。足もとの谷は真っ暗で、何も見えません。それでも皆が黙って東を向いているのは、今朝は出る、と踏んでいるからです。',
        '雲海の材料は、前の日に降った雨です。夜によく晴れると地面の熱が空へ逃げ、冷えた空気が盆地の底にたまって霧になります。風が吹けばかき混ぜられて消えてしまうので、木の葉が動かないほど静かな夜でなければなりません。',
        'やがて空が白むと、谷は一面の海になっていました。尾根は岬に、鉄塔は灯台に見えます。日が昇って一時間もすれば海は引き、その底から、いつもどおりの町の朝が現れます。',
      ],
    },
    {
      slug: 'kagami-ike',
      hoursAgo: 5.2,
      title: '湖が鏡になるのは、朝凪の三十分だけ',
      summary: '山から下りる風がやみ、谷から上る風が吹きはじめるまでの短い時間のこと。',
      picture: { scene: 'lake', palette: 'frost' },
      paragraphs: [
        '山の湖には、一日に二度、風の交代があります。夜のあいだは冷えた空気が斜面を下り、昼になると暖まった空気が斜面を上ります。その引き継ぎのあいだだけ、水面からさざ波が消えます。',
        '水に映った山は、本物より少し暗く、少し青く見えます。しゃがんで目の位置を低くするほど反射は強くなり、岸辺の石の高さまで下がると、どちらが上なのか分からなくなるほどです。',
        '終わりはいつも対岸からやってきます。銀色の細い筋が一本走ったかと思うと、みるみる広がって、逆さまの山を消していきます。水筒のお茶が、ちょうど空になるころです。',
      ],
    },
    {
      slug: 'yukigata',
      hoursAgo: 11.3,
      title: '残雪の「うさぎ」が、種まきの時を告げる',
      summary: '山肌に現れる雪の模様は、その年の気候を織りこんだ暦でした。',
      picture: { scene: 'mountains', palette: 'noon' },
      paragraphs: [
        '春が進むと、村の北の山に白いうさぎが現れます。沢に吹きだまった雪だけが解け残り、長い耳と丸い背中の形になるのです。こうした模様を雪形と呼びます。',
        '紙の暦は毎年同じ日を指しますが、雪形は違います。寒い年には遅く、暖かい年には早く現れるので、うさぎを待って種をまけば、遅霜にあうことが少なかったといいます。',
        '今では天気予報を見て田植えの日を決めます。それでも耳が片方細くなるころには、誰からともなく用水路の掃除が始まります。',
      ],
    },
    {
      slug: 'watashibune',
      hoursAgo: 17.2,
      title: '川の流れだけで進む渡し舟',
      summary: 'エンジンも櫓もありません。使うのは一本のワイヤーと、舟の角度です。',
      picture: { scene: 'river', palette: 'moss' },
      paragraphs: [
        '岸の鐘を鳴らすと、向こう岸の小屋から舟が出てきます。漕いでいる様子はないのに、舟は川を横切って、まっすぐこちらへ近づいてきます。',
        '両岸に張ったワイヤーに舟をつなぎ、舳先を流れに対して斜めに向ける。すると水が船腹を押し、その力の一部が横向きに働きます。凧が風を受けて上がるのと同じ理屈です。',
        '対岸までは三分ほど。聞こえるのは、滑車の転がる音と水の音だけです。上流に橋ができて久しい今も、わざわざ遠回りをして乗りに来る人が絶えません。',
      ],
    },
  ],
};

/** With The Watershed and Dark Sky Notes it reports the fireball, which the server makes one story of. */
const harbourPost: Site = {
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

/** A podcast. */
const bankside: Site = {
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

/** All but the river log, which grows while the demo runs. */
export const FIXED_SITES = [watershed, darkSky, slowSoftware, yamakawa, harbourPost, bankside];
