import { type FeedItem, ImageStatus, type PrefetchedImage } from '@freshet/client';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { thumbHashToDataURL } from 'thumbhash';
import { hueOf, initialOf } from '../ui/hue.ts';
import { useOnScreen } from '../ui/use-on-screen.ts';
import type { ImageFinder } from './image-finder.ts';

interface Props {
  item: FeedItem;
  /** The show's, for an episode with no picture of its own. */
  cover: string | undefined;
  finder: ImageFinder;
}

/** A box of fixed shape: the feed's initial, under the ThumbHash, under the thumbnail, as each becomes known. */
export function Picture({ item, cover, finder }: Props) {
  const box = useRef<HTMLDivElement>(null);
  const [found, setFound] = useState<PrefetchedImage | undefined>(undefined);
  const [loadedUrl, setLoadedUrl] = useState('');
  const isWanted = useOnScreen(box, '200px', !item.ogImageProxyUrl && !found);
  useEffect(() => (isWanted ? finder.find(item.id, setFound) : undefined), [finder, item.id, isWanted]);

  const source = !item.ogImageProxyUrl && found?.status === ImageStatus.CACHED ? found : item;
  const url = source.ogImageProxyUrl || cover;
  const hash = source.thumbnail?.thumbhash;
  const placeholder = useMemo(() => hash?.length && thumbHashToDataURL(hash), [hash]);
  return (
    <div ref={box} class="picture" style={{ '--hue': hueOf(item.feedTitle) }} aria-hidden="true">
      <span class="initial">{initialOf(item.feedTitle)}</span>
      {placeholder ? <img class="placeholder" src={placeholder} alt="" /> : null}
      {url && (
        <img
          class="thumbnail"
          data-loaded={url === loadedUrl}
          loading="lazy"
          src={url}
          alt=""
          onLoad={() => setLoadedUrl(url)}
        />
      )}
    </div>
  );
}
