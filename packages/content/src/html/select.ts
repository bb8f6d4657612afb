import { compile, type Options, selectAll } from 'css-select';
import { type Element, findAll, isElement, type Node, rawText } from './tree.ts';

/** A tree with what selectors need and its nodes lack: the way up. */
export class SelectableTree {
  readonly #parents = new Map<Node, Element>();
  readonly #options: Options<Node, Element> = {
    adapter: {
      isTag: isElement,
      getName: ({ tagName }) => tagName,
      getText: rawText,
      getAttributeValue: ({ properties }, name) => (Object.hasOwn(properties, name) ? properties[name] : undefined),
      hasAttrib: ({ properties }, name) => Object.hasOwn(properties, name),
      getChildren: (node) => (isElement(node) ? node.children : []),
      getParent: (node) => this.parentOf(node) ?? null,
      getSiblings: (node) => this.parentOf(node)?.children ?? [node],
      // Every search starts from one element.
      removeSubsets: (nodes) => nodes,
    },
  };

  constructor(readonly root: Element) {
    const adopt = (parent: Element) => {
      for (const child of parent.children) this.#parents.set(child, parent);
      return false;
    };
    adopt(root);
    findAll(root, adopt);
  }

  parentOf = (node: Node): Element | undefined => this.#parents.get(node);

  /** The element and those around it, innermost first, without the root. */
  lineOf(element: Element): Element[] {
    const line: Element[] = [];
    for (let at: Element | undefined = element; at && at !== this.root; at = this.parentOf(at)) line.push(at);
    return line;
  }

  /** The elements below `scope` that match, in the page's order. */
  select = (selector: string, scope = this.root): Element[] => selectAll(selector, scope, this.#options);
}

/** Why a text is no CSS selector, or '' if it is one. */
export function selectorFault(selector: string): string {
  try {
    compile(selector);
    return '';
  } catch (error) {
    return (error as Error).message;
  }
}
