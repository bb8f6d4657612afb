import { parseHtml, unlessTooComplex } from '../parse.ts';
import { textOfSanitized } from '../sanitize.ts';
import { flatText, layOut } from '../text.ts';
import { toMdast } from './to-mdast.ts';
import { writeMarkdown } from './write.ts';

export interface Formats {
  text: boolean;
  markdown: boolean;
}

/** A format that was not asked for is ''. */
export interface ConvertedContent {
  contentText: string;
  contentMarkdown: string;
}

/** The output of `sanitize` as text and as GitHub's Markdown. Large content takes long: run it off the main thread. */
export function convertSanitized(sanitizedHtml: string, formats: Formats): ConvertedContent {
  return unlessTooComplex(
    () => {
      const content = parseHtml(sanitizedHtml);
      // The text comes first, since writing Markdown moves the footnotes.
      const contentText = formats.text ? layOut(content) : '';
      return { contentText, contentMarkdown: formats.markdown ? writeMarkdown(toMdast(content)) : '' };
    },
    () => convertPlainly(sanitizedHtml, formats),
  );
}

/** As `convertSanitized`, in time linear in the length: the Markdown is only the words, as one paragraph. */
export function convertPlainly(sanitizedHtml: string, { text, markdown }: Formats): ConvertedContent {
  return {
    contentText: text ? textOfSanitized(sanitizedHtml) : '',
    contentMarkdown: markdown ? flatText(sanitizedHtml).replace(/[\\`*_[\]<>#|~$&]/g, '\\$&') : '',
  };
}
