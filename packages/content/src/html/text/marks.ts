export const TASK_BOXES = { open: '☐', done: '☑' };

/** An attribute of a link that stands for an embed. Its label is not the author's text. */
export const EMBED_LABEL = 'data-embed';

/** Raised by typographic custom, and as clear on the line: "1st", "1er", "Mme", "™", "[2]", the cents of a price. */
const CLEAR_ON_THE_LINE = /^(?:st|nd|rd|th|er|re|ère|[eè]me|nde?|me|lle|TM|[^\p{L}\p{N}+−-]+|[ºª]|\[.*\]|\.\d\d)$/su;
const SUBSCRIPT_DIGITS = '₀₁₂₃₄₅₆₇₈₉';

/** A term in brackets, unless it is one number or one word. */
export function grouped(term: string): string {
  return /^(?:[+−-]?(?:\d+(?:\.\d+)?|\p{L}+)|.|\([^()]*\))$/u.test(term) ? term : `(${term})`;
}

export function superscript(term: string): string {
  return term === '' || CLEAR_ON_THE_LINE.test(term) ? term : `^${grouped(term)}`;
}

/** Digits are lowered as characters, so that "CO₂" reads well and a search for "CO2" finds it. */
export function subscript(term: string): string {
  return /^\d*$/.test(term)
    ? term.replace(/\d/g, (digit) => SUBSCRIPT_DIGITS.charAt(Number(digit)))
    : `_${grouped(term)}`;
}

export function footnoteMark(label: string): string {
  return label === '' || /^[[(]/.test(label) ? label : `[${label}]`;
}
