import { DROPPED, HTML_NAMES, names } from './elements.ts';

/** A `<` and a letter, other than the everyday tags that need no second look. */
const DOUBTFUL =
  /<(?!(?:p|a|b|i|br|em|li|ul|td|tr|div|img|span|strong|code|h\d)(?: ?\/?>| [a-z-]+=["']))(?=([a-z][^\s/<>]*)([^<>]*)(>?))/gi;
const END_TAG = /<\/([a-z][^\s/<>]*)/gi;
const TAG_NAME = /^[a-z][\w-]*(?::[a-z][\w-]*)?$/i;
const VALUED_ATTRIBUTE = /^[\s/]+(?:[a-z][\w:-]*|(?:align|class|href|id|name|style)\s+)=|[\w\s]=\s*["']/i;
const BARE_ATTRIBUTES =
  /^(?:\s+(?:\w{2,}-[\w-]+|align|class|contenteditable|dir|download|hidden|href|id|itemscope|lang|name|style|title))*[\s/]*$/i;
/** The elements that are written both in capitals and without an end tag. */
const OFTEN_UNCLOSED = names('p br hr li dd dt td th tr img');

/**
 * Escapes each `<` that is prose: `$a<b$`, `if i<n then`, `List<String>`, `<ann@example.org>`. A browser would take it
 * for a tag and hide all up to the next `>`, but publishers often put such text where a feed expects HTML.
 */
export function escapeStrayBrackets(html: string): string {
  let closedNames: Set<string> | undefined;
  function isClosed(name: string): boolean {
    closedNames ??= new Set(Array.from(html.matchAll(END_TAG), ([, closed = '']) => closed.toLowerCase()));
    return closedNames.has(name);
  }

  function isTag(written: string, rest: string, isComplete: boolean, next: string): boolean {
    if (!TAG_NAME.test(written)) return false;
    if (VALUED_ATTRIBUTE.test(rest)) return true;
    const name = written.toLowerCase();
    // Single letters are variables as often as they are tags: `a<b and c>d`.
    if (name.length === 1 && !BARE_ATTRIBUTES.test(rest)) return false;
    return (isComplete && needsNoEndTag(written, rest, next)) || isClosed(name);
  }

  return html.replace(DOUBTFUL, (_, name: string, rest: string, end: string, at: number) =>
    isTag(name, rest, end !== '', html.charAt(at + name.length + rest.length + 2)) ? '<' : '&lt;',
  );
}

/** Whether a complete tag is plainly one, even if the content never closes it. */
function needsNoEndTag(written: string, rest: string, next: string): boolean {
  const name = written.toLowerCase();
  if (rest.endsWith('/')) return true;
  if (!HTML_NAMES.has(name)) return /[:-]/.test(name) && rest === '';
  // "The <select> element" must not swallow all that follows.
  if (DROPPED.has(name) && rest === '') return !/[ ,.)]/.test(next);
  return written === name || OFTEN_UNCLOSED.has(name);
}
