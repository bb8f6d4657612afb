/** Roughly how many characters other than spaces the output of `sanitize` shows. It needs no parse. */
export function shownLength(sanitizedHtml: string): number {
  return sanitizedHtml.replace(/<[^>]*>|\s+/g, '').length;
}
