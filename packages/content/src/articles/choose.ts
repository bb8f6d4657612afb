import type { Element } from '../html/tree.ts';
import { judgeBoxes } from './boxes.ts';
import { removeChrome } from './chrome.ts';
import { copyOf } from './elements.ts';
import { type Footnotes, findFootnotes } from './footnotes.ts';
import { findHeadline, findLead, otherStories } from './headline.ts';
import type { Kind } from './kind.ts';
import { type Line, memberTest, readLines } from './lines.ts';
import { locateBody } from './locate.ts';
import { type Judge, sectionLines } from './sections.ts';
import { threadLines } from './thread.ts';
import { trimEnd, trimStart } from './trim.ts';

/** The lines of an article. A lead or a footnote that stands within the body is a part of `body`. */
export interface Parts {
  lead: Line[];
  body: Line[];
  footnotes: Line[];
}

const AD_LABEL =
  /^[^\p{L}]*(?:ads?|advert(?:isement|ising)?s?|sponsored(?: links?| content)?|anzeige|werbung|publicit[éeà]|pubblicità|publicidade?|реклама|[广広廣]告|スポンサーリンク)[^\p{L}]*$/iu;

/** What a page says about itself. */
interface Page {
  title: string;
  description: string;
  kind: Kind;
  mayBeThread: boolean;
}

/** Settles, line by line, what is the page's content. Removes the chrome from `root`. */
export function chooseLines(root: Element, { title, description, kind, mayBeThread }: Page, judge: Judge): Parts {
  const thread = (kind === 'thread' || mayBeThread) && threadLines(root, title, kind);
  if (thread) return { lead: [], body: thread, footnotes: [] };

  const whole = copyOf(root);
  const notes = findFootnotes(root);
  const doubtfulChrome = removeChrome(root, notes);
  const lines = readLines(root, notes);
  const headline = findHeadline(lines, title);
  const stories = otherStories(lines, headline);
  const suspects = new Set([...doubtfulChrome, ...stories]);
  for (const block of headline?.path ?? []) suspects.delete(block);
  const clues = { headline, suspects };

  const isNoise = ({ kind, text }: Line) =>
    kind !== 'set-off' && (text === title || text === headline?.text || AD_LABEL.test(text));
  const located = trimStart(judgeBoxes(locateBody(lines, clues)), headline);
  const body = trimEnd(located.filter((line) => !isNoise(line)));
  const lead = findLead(lines, body, clues, description);
  const footnotes = footnotesOutside(body, lines, notes);
  const article = [...lead, ...body, ...footnotes];
  const reading = { topic: `${title} ${description}`, kind, shown: lines, headline, article };
  const sections = stories.length === 0 && sectionLines(whole, reading, judge);
  if (!sections) return { lead, body, footnotes };
  // Its pictures go with the chrome that no line was taken from.
  removeChrome(whole, new Map(), sections);
  // A headline that is not the title is the first section's heading.
  return { lead: [], body: sections.filter(({ text }) => text !== title && !AD_LABEL.test(text)), footnotes: [] };
}

function footnotesOutside(body: Line[], lines: Line[], notes: Footnotes): Line[] {
  const kept = new Set(body.flatMap((line) => line.texts));
  const cited = new Set([...notes].filter(([, mark]) => kept.has(mark)).map(([note]) => note));
  const isInBody = memberTest(body);
  return lines.filter((line) => line.path.some((block) => cited.has(block)) && !isInBody(line));
}
