import { useState } from 'preact/hooks';
import { hueOf, initialOf } from '../ui/hue.ts';

/** A feed's icon, or else its initial on a colour of its own. */
export function FeedIcon({ title, url }: { title: string; url: string | undefined }) {
  const [brokenUrl, setBrokenUrl] = useState('');
  if (url && url !== brokenUrl) {
    return <img class="feed-icon" src={url} alt="" loading="lazy" onError={() => setBrokenUrl(url)} />;
  }
  return (
    <span class="feed-icon" style={{ '--hue': hueOf(title) }} data-initial={initialOf(title)} aria-hidden="true" />
  );
}
