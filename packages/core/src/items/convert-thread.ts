import { htmlToParagraphs } from '@freshet/content/html';
import { toGitHubMarkdown, toPlainMarkdown } from '@freshet/content/html/markdown';

export interface Conversion {
  contents: string[];
  text: boolean;
  markdown: boolean;
}

function convertWith(toMarkdown: (html: string) => string) {
  return ({ contents, text, markdown }: Conversion) =>
    contents.map((html) => ({
      contentText: text ? htmlToParagraphs(html) : '',
      contentMarkdown: markdown ? toMarkdown(html) : '',
    }));
}

export const convert = convertWith(toGitHubMarkdown);
export const convertPlainly = convertWith(toPlainMarkdown);
