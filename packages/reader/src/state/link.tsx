import type { ComponentChildren, TargetedMouseEvent } from 'preact';
import { hrefOf, navigate, openItem, type Route } from './route.ts';

interface Props {
  to: Partial<Route>;
  class?: string;
  isCurrent?: boolean;
  children: ComponentChildren;
}

/** A link to a list or an article. The browser still handles a click that asks for a new tab. */
export function Link({ to, class: className, isCurrent, children }: Props) {
  function follow(event: TargetedMouseEvent<HTMLAnchorElement>) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (to.item) openItem(to.item);
    else navigate(to);
  }
  return (
    <a href={hrefOf(to)} class={className} aria-current={isCurrent ? 'page' : undefined} onClick={follow}>
      {children}
    </a>
  );
}
