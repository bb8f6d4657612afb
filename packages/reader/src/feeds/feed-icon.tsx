import { useState } from 'preact/hooks';

/** A steady hue for a name, from 0 to 359, which tells feeds apart when they have no icons. */
export function hueOf(name: string): number {
  let hue = 0;
  for (const character of name) hue = (hue * 31 + (character.codePointAt(0) ?? 0)) % 359;
  return hue;
}

/** The first letter or digit of a name. */
export const initialOf = (name: string) => name.match(/[\p{L}\p{N}]/u)?.[0];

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
