import type { Site } from '../site.ts';

export const slowSoftware: Site = {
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
