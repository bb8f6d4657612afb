export const names = (list: string): ReadonlySet<string> => new Set(list.trim().split(/\s+/));

export const BLOCKS = names(`
  p div li ul ol h1 h2 h3 h4 h5 h6 blockquote pre figure figcaption hr table tr caption dl dt dd details summary section
  article header footer aside address`);

export const KEPT = names(`
  a span img br em strong b i code td th ${[...BLOCKS].join(' ')} thead tbody tfoot u s del ins mark small sub sup q cite
  abbr dfn kbd samp var wbr ruby rb rt rp bdi bdo`);

/** The kept elements that have no end tag. */
export const VOID = names('img br hr wbr');

/** Elements that are kept under another name. */
export const RENAMED: ReadonlyMap<string, string> = new Map([
  ...[...names('center fieldset form hgroup legend main nav')].map((name) => [name, 'div'] as const),
  ['menu', 'ul'],
  ['strike', 's'],
  ['tt', 'code'],
]);

/** Dropped with all that they hold. Any other element that is not kept leaves its content behind. */
export const DROPPED = names(`
  script style template title svg annotation annotation-xml iframe noembed noframes xmp plaintext textarea select option
  button`);

/** MathML elements that hold text. A browser reads HTML inside them, so here they never hold an element. */
export const MATH_TOKENS = names('mi mn mo ms mtext');

/** MathML elements that hold only other MathML elements. */
export const MATH_LAYOUTS = names(`
  mrow mfrac msqrt mroot msub msup msubsup munder mover munderover mmultiscripts mprescripts none mtable mtr mtd mspace
  mstyle mpadded mphantom menclose merror`);

export const HTML_NAMES = names(`
  ${[...KEPT, ...RENAMED.keys(), ...DROPPED, ...MATH_TOKENS, ...MATH_LAYOUTS].join(' ')} acronym area audio base big
  body canvas col colgroup data dialog embed font frame head html image input label link map math meta mglyph nobr noscript object
  optgroup param picture source time track video`);
