const names = (list: string) => list.split(' ');

const KEPT_BLOCKS = names(
  'p div li ul ol h1 h2 h3 h4 h5 h6 blockquote pre figure figcaption hr table tr caption dl dt dd details summary section article header footer aside address',
);
const KEPT_OTHERS = names(
  'a span img br em strong b i code td th thead tbody tfoot u s del ins mark small sub sup q cite abbr dfn kbd samp var wbr ruby rb rt rp',
);

export const KEPT = [...KEPT_BLOCKS, ...KEPT_OTHERS];

/** Dropped with all that they hold. Any other element that is not kept leaves its content behind. */
export const DROPPED = names(
  'script style template title svg annotation annotation-xml iframe noembed noframes xmp plaintext textarea select option button',
);

/** What stands between an element's text and its neighbours'. Inline elements have no entry. */
export const SEPARATORS: ReadonlyMap<string, string> = new Map([
  ...[...KEPT_BLOCKS, ...names('center fieldset form hgroup main nav')].map((name) => [name, '\n\n'] as const),
  ...names('br li tr dt dd').map((name) => [name, '\n'] as const),
  ...names('td th img').map((name) => [name, ' '] as const),
]);
