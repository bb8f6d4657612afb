import { type FeedItem, Freshness, timeOf } from '@freshet/client';
import { useMemo } from 'preact/hooks';
import { FeedIcon } from '../feeds/feed-icon.tsx';
import { ItemTools, SourcesLink } from '../items/item-tools.tsx';
import { episodeOf } from '../player/episode.ts';
import { PlayButton } from '../player/player.tsx';
import { Link, listOf, type Route } from '../state/route.tsx';
import { useFeed } from '../state/session.ts';
import { directionIn } from '../words/direction.ts';
import { ago, dateAndTime, headlineOf } from '../words/format.ts';
import { type ImageFinder, Picture } from './picture.tsx';

interface Props {
  item: FeedItem;
  route: Route;
  now: number;
  finder: ImageFinder;
}

/** Renders again only when what it shows changes, so that a key press costs little in a list of thousands. */
export function Card(props: Props) {
  const iconUrl = useFeed(props.item.feedLinkId)?.iconUrl;
  return useMemo(() => <CardContent {...props} iconUrl={iconUrl} />, [props.item, props.now, iconUrl]);
}

function CardContent({ item, route, now, finder, iconUrl }: Props & { iconUrl: string | undefined }) {
  const time = timeOf(item);
  const lang = item.language || undefined;
  const note = route.show === 'noted' && !item.snippetHtml && item.note;
  return (
    <article
      class="card"
      data-item={item.id}
      data-stage={Freshness[item.freshness].toLowerCase()}
      data-read={item.read}
    >
      <Picture item={item} cover={episodeOf(item) && iconUrl} finder={finder} />
      <div class="card-text">
        <h2 dir={directionIn(item, headlineOf(item))} lang={lang}>
          <Link to={{ ...listOf(route), item: item.id }}>{headlineOf(item)}</Link>
        </h2>
        {note ? (
          <p class="own-words" dir="auto">
            {note}
          </p>
        ) : (
          <p dir={directionIn(item, item.description)} lang={lang}>
            {item.snippetHtml ? <Snippet html={item.snippetHtml} /> : item.title && item.description}
          </p>
        )}
        <footer>
          <FeedIcon title={item.feedTitle} url={iconUrl} />
          <bdi>{item.feedTitle}</bdi>
          <time dateTime={new Date(time).toISOString()} title={dateAndTime(time)}>
            {ago(time, now)}
          </time>
        </footer>
      </div>
      <div class="card-controls">
        <div class="chips">
          <PlayButton item={item} />
          <SourcesLink item={item} />
        </div>
        <div class="card-tools">
          <ItemTools item={item} />
        </div>
      </div>
    </article>
  );
}

/** The server escapes a snippet, whose only tag is the `<mark>` round each match. */
const Snippet = ({ html }: { html: string }) => <span class="snippet" dangerouslySetInnerHTML={{ __html: html }} />;

const LEGEND = [
  ['fresh', 'under 1 h'],
  ['recent', 'under 6 h'],
  ['aging', 'under 12 h'],
  ['old', 'under 18 h'],
  ['stale', 'under 24 h'],
];

/** The key to the cards' colours. */
export function Legend() {
  return (
    <ul class="legend" aria-label="How items age">
      {LEGEND.map(([stage, age]) => (
        <li key={stage} data-stage={stage} title={age}>
          {stage}
        </li>
      ))}
    </ul>
  );
}
