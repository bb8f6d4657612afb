/** `1 feed`, `1,200 feeds`. */
export const counted = (count: number, noun: string, nouns = `${noun}s`): string =>
  `${count.toLocaleString('en')} ${count === 1 ? noun : nouns}`;

/** Characters that a terminal obeys, or that break or reorder a line. */
export const CONTROLS = /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;

/** Makes a line safe to print, and JSON without changing its value. JSON.stringify escapes only the ASCII controls. */
export const escapeControls = (line: string): string =>
  line.replace(CONTROLS, (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** TeX that a page leaves for a script to draw. As in Pandoc, "$5 and $6" is none: no digit may follow the last `$`. */
export const TEX_IN_TEXT =
  /\$\$([^$]{1,2000})\$\$|\\\[(.{1,2000}?)\\\]|\\\((.{1,500}?)\\\)|(?<![\w$])\$(?!\s)([^$]{1,500})(?<![\s\\])\$(?![\w$])/gs;
