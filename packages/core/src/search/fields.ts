// How a vector tells an item's fields apart. No word holds one of the marks, so a bare word matches no marked term.

export type Field = 'title' | 'author' | 'category' | 'site' | 'lang';

/** Title words are ordinary terms with this weight, which adds nothing to the index. */
export const TITLE_WEIGHT = 'A';
export const AUTHOR_MARK = '@';
export const CATEGORY_MARK = '%';
const SITE_MARK = '/';
const LANGUAGE_MARK = '$';
/** The terms that begin with one of these come from an entry's fields, whichever text stands beside them. */
export const ENTRY_MARKS = AUTHOR_MARK + CATEGORY_MARK + SITE_MARK;
/** PostgreSQL keeps few positions for a term, so a frequent word goes on as `the~1`, `the~2` and so on. */
export const OVERFLOW_MARK = '~';

/** A little more than DNS allows. */
const MAX_SITE_LENGTH = 260;

/**
 * A URL's host as a term, or '' when it has none. The labels are reversed, as in `/com.example.www.`, so that a parent
 * domain is a prefix of it.
 */
export function siteTerm(url: string): string {
  const labels = URL.parse(url)?.hostname.split('.').filter(Boolean) ?? [];
  if (labels.length === 0) return '';
  return SITE_MARK + `${labels.reverse().join('.')}.`.slice(0, MAX_SITE_LENGTH);
}

/** A language tag and each wider one, such as `$en` and `$en-gb`. A prefix would do, but reads far more of the index. */
export function languageTerms(tag: string): string[] {
  const subtags = tag.toLowerCase().split('-').filter(Boolean);
  return subtags.map((_, index) => LANGUAGE_MARK + subtags.slice(0, index + 1).join('-'));
}

/** A term as a literal has it. Only a site's can hold a quote or a backslash. */
export const quoted = (term: string): string => `'${term.replace(/['\\]/g, '$&$&')}'`;
