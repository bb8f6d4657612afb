import { toMdast } from 'hast-util-to-mdast';
import { gfmToMarkdown } from 'mdast-util-gfm';
import { mathToMarkdown } from 'mdast-util-math';
import { type Options, toMarkdown } from 'mdast-util-to-markdown';
import { parseHtml, unlessTooComplex } from '../parse.ts';
import { flatText } from '../text.ts';
import { gatherFootnotes } from './footnotes.ts';
import { handlers, type InlineTag, nodeHandlers } from './handlers.ts';
import { tidy } from './tidy.ts';

const STYLE: Options = {
  bullet: '-',
  rule: '-',
  handlers: {
    mdxJsxTextElement: (node: InlineTag, _, state, info) =>
      `<${node.name}>${state.containerPhrasing(node, { ...info, before: '>', after: '<' })}</${node.name}>`,
  },
  // Padding every cell to its column's width would multiply the size of a table with one long cell.
  extensions: [gfmToMarkdown({ tablePipeAlign: false }), mathToMarkdown()],
};

/** The output of `sanitize` as GitHub's Markdown. It takes long on large content: run it off the main thread. */
export function toGitHubMarkdown(sanitizedHtml: string): string {
  return unlessTooComplex(
    () => {
      const content = parseHtml(sanitizedHtml);
      gatherFootnotes(content);
      const tree = toMdast({ type: 'root', children: [content] }, { handlers, nodeHandlers });
      if ('children' in tree) tidy(tree);
      return toMarkdown(tree, STYLE).trimEnd();
    },
    () => toPlainMarkdown(sanitizedHtml),
  );
}

/** Only the words, as one paragraph, in time linear in their length. */
export function toPlainMarkdown(sanitizedHtml: string): string {
  return flatText(sanitizedHtml).replace(/[\\`*_[\]<>#|~$&]/g, '\\$&');
}
