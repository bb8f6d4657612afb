import { hash } from 'node:crypto';

/** 52 bits of a hash: as much as a number holds exactly. No text is 0. */
export const keyOf = (text: string): number => (text ? Number.parseInt(hash('md5', text).slice(0, 13), 16) : 0);

const TRACKING_PARAMETER =
  /^(utm_\w*|fbclid|gclid|dclid|msclkid|yclid|igshid|mc_[ce]id|_hs(enc|mi)|(pk|mtm|at)_(campaign|medium|source)|wt_?mc)(=|$)/i;

/** The same for URLs that differ only in http/https or tracking parameters. A fragment does count. */
export function urlKeyOf(url: string): number {
  const parsed = URL.parse(url);
  if (!parsed) return 0;
  const withoutTracking = (part: string) =>
    part
      .slice(1)
      .split('&')
      .filter((parameter) => !TRACKING_PARAMETER.test(parameter))
      .join('&');
  return keyOf(`${parsed.host}${parsed.pathname}?${withoutTracking(parsed.search)}#${withoutTracking(parsed.hash)}`);
}
