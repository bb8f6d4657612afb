import { escapeHtml } from '@freshet/content/html';

/** A template for HTML or XML. A string is escaped; a list is taken as markup that this template has already made. */
export function markup(parts: TemplateStringsArray, ...values: (string | string[])[]): string {
  return String.raw(
    { raw: parts },
    ...values.map((value) => (Array.isArray(value) ? value.join('') : escapeHtml(value))),
  );
}
