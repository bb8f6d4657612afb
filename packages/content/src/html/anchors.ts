import { createHash } from 'node:crypto';
import type { Element } from './tree.ts';

/**
 * Joins the links within one piece of content, such as footnotes, to their targets. Only a target keeps an id, under a
 * prefix made from the content's address: it can shadow no global of a host page, and no id of another item there.
 */
export class Anchors {
  readonly #targets = new Map<string, Element>();
  readonly #links: Element[] = [];

  constructor(private readonly baseUrl: string) {}

  addTarget(name: string, target: Element): void {
    if (!this.#targets.has(name)) this.#targets.set(name, target);
  }

  addLink(link: Element): void {
    if (link.properties.href?.includes('#')) this.#links.push(link);
  }

  /** A link whose target is not in the content goes on pointing at the publisher's page. */
  join(): void {
    if (this.#links.length === 0 || this.#targets.size === 0) return;
    const page = URL.parse('#', this.baseUrl)?.href ?? '#';
    const prefix = `freshet-${createHash('sha256').update(page).digest('hex').slice(0, 6)}`;
    let count = 0;
    for (const link of this.#links) {
      const { href = '' } = link.properties;
      const target = href.startsWith(page) && this.#targets.get(decoded(href.slice(page.length)));
      if (!target) continue;
      target.properties.id ??= `${prefix}-${++count}`;
      const { rel: _, ...others } = link.properties;
      link.properties = { ...others, href: `#${target.properties.id}` };
    }
  }
}

function decoded(fragment: string): string {
  try {
    return decodeURIComponent(fragment);
  } catch {
    return fragment;
  }
}

/** Whether a link's fragment or labels say that it leads to a footnote. */
export function leadsToNote({ properties: { href = '', class: classes = '', role = '', rel = '' } }: Element): boolean {
  const start = href.indexOf('#');
  return start >= 0 && /\b_?(?:fn|ftn|edn)|note/i.test(`${href.slice(start)} ${classes} ${role} ${rel}`);
}
