import { type FetchArticleContentResponse, timestampDate } from '@freshet/client';
import wrapAnsi from 'wrap-ansi';
import { examples } from '../arguments.ts';
import { connect, remoteCommand } from '../remote.ts';
import { note, print, printJson, printVerbatim, terminalWidth, withProgress } from '../terminal/output.ts';
import { printable } from '../terminal/text.ts';

const READING_WIDTH = 80;

export const readCommand = remoteCommand('read')
  .description("print an item's or a page's article")
  .argument('<item|url>', 'an id, as "freshet items" shows it, or the http or https URL of any page')
  .option('--force-refresh', 'fetch the page again, even when it is cached')
  .option('--markdown', 'print it as Markdown, with its links, pictures and code')
  .addHelpText(
    'after',
    examples('read 345', 'read https://example.com/post | less', 'read 345 --json | jq -r .contentHtml'),
  )
  .action(async (subject, options) => {
    const target = subject.includes('://') ? { url: subject } : { itemId: subject };
    const { forceRefresh, markdown: includeMarkdown } = options;
    const call = connect(options).feeds.fetchArticleContent({ ...target, forceRefresh, includeMarkdown });
    const article = await withProgress('Fetching the article', call);
    if (options.json) return printJson(article);
    if (includeMarkdown) printMarkdown(article);
    else printArticle(article);
    if (article.pageError) note(`This is the feed's own text, as the page could not be used: ${article.pageError}`);
  });

export const mcpCommand = remoteCommand('mcp')
  .summary('serve the account to an assistant')
  .description('Serve the account to an assistant, by the Model Context Protocol on standard input and output.')
  .addHelpText('after', examples('mcp', 'mcp --server https://feeds.example.com'))
  .action(async (options) => {
    const { serveAssistant } = await import('../mcp.ts');
    await serveAssistant(connect(options));
  });

function bylineOf({ author, publishedAt }: FetchArticleContentResponse): string {
  return [author, publishedAt && timestampDate(publishedAt).toISOString().slice(0, 10)].filter(Boolean).join(', ');
}

function printMarkdown(article: FetchArticleContentResponse): void {
  const escaped = (text: string) => text.replace(/[\\`*_[\]<>#&~|]/g, '\\$&');
  const { title, url, contentMarkdown } = article;
  for (const block of [title && `# ${escaped(title)}`, escaped(bylineOf(article)), url && `<${url}>`].filter(Boolean)) {
    print(block);
    print();
  }
  printVerbatim(contentMarkdown);
}

function printArticle(article: FetchArticleContentResponse): void {
  const { title, url, contentText } = article;
  for (const line of [title, bylineOf(article)].filter(Boolean).flatMap(wrap)) print(line);
  print(url);
  print();
  for (const line of contentText.split('\n').flatMap(wrap)) print(line);
}

/** A pipe gets each paragraph on one line. */
function wrap(text: string): string[] {
  const width = terminalWidth();
  const line = printable(text);
  if (width === Infinity) return [line];
  // Indented lines are code, whose spaces mean something.
  return wrapAnsi(line, Math.min(width, READING_WIDTH), { hard: true, trim: !line.startsWith(' ') }).split('\n');
}
