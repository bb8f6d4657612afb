import { hash } from 'node:crypto';

/** 52 bits of a hash: as much as a number holds exactly. No text is 0. */
export const keyOf = (text: string): number => (text ? Number.parseInt(hash('md5', text).slice(0, 13), 16) : 0);

/** As `keyOf`, for long inputs. Processors accelerate SHA-256, which makes it the faster. */
export const fingerprintOf = (data: string | Uint8Array): number =>
  Number.parseInt(hash('sha256', data).slice(0, 13), 16);

/** One key for two that are independent. */
export const combinedKey = (a: number, b: number): number => (a + b) % 2 ** 52;

const TRACKING_PARAMETER =
  /^(utm_\w*|fbclid|gclid|dclid|msclkid|yclid|igshid|mc_[ce]id|_hs(enc|mi)|(pk|mtm|at)_(campaign|medium|source)|wt_?mc|jsessionid|phpsessid)(=|$)/i;
const SESSION_IN_PATH = /;jsessionid=[^/;]*/i;
/** Forums and shops name a session so, but on other sites these name the page. */
const LIKELY_SESSION_PARAMETER = /^(s|\w*sid|\w*sess(ion)?_?(id)?)=.{6}/i;

function withoutParameters({ host, pathname, search, hash }: URL, isDropped: (parameter: string) => boolean): string {
  const kept = (part: string) =>
    part
      .slice(1)
      .split('&')
      .filter((parameter) => !isDropped(parameter))
      .join('&');
  return `${host}${pathname.replace(SESSION_IN_PATH, '')}?${kept(search)}#${kept(hash)}`;
}

/** The same for URLs that differ only in http/https, tracking parameters or a servlet's or PHP's session. A fragment does count. */
export function urlKeyOf(url: string): number {
  const parsed = URL.parse(url);
  return parsed ? keyOf(withoutParameters(parsed, (parameter) => TRACKING_PARAMETER.test(parameter))) : 0;
}

function withoutSession(url: string): string {
  const parsed = URL.parse(url);
  const isDropped = (parameter: string) =>
    TRACKING_PARAMETER.test(parameter) || LIKELY_SESSION_PARAMETER.test(parameter);
  return parsed ? parsed.protocol + withoutParameters(parsed, isDropped) : url;
}

/** Whether two URLs differ at most in tracking, or in what looks like a session. That alone does not make them one page. */
export const isSameApartFromSession = (a: string, b: string): boolean =>
  a === b || withoutSession(a) === withoutSession(b);
