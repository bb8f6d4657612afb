import { DAY } from '@freshet/base/clock';
import { sumOf } from '@freshet/base/collections';
import type { StoryHeadline, StoryProfile } from '@freshet/db';
import { describeOtherThings, onlyLooksAlike } from './look-alikes.ts';
import { ENOUGH_EVIDENCE, evidenceIn, type Term } from './terms.ts';

/** An item, as stories see it. */
export interface Report {
  headline: StoryHeadline;
  /** Of the title, weighted by rarity, and scaled so that their squares sum to 1. */
  terms: (Term & { isRare: boolean })[];
  /** Of the start of the description. */
  context: string[];
}

/** How far an item's time may be from that of a story's nearest item. */
export const MAX_GAP = 2 * DAY;
/** So that a running topic does not become one endless story. */
const MAX_SPAN = 3 * DAY;
const MIN_SIMILARITY = 0.16;
/** What a term counts for when it is in one side's title and only the other's description. */
const CONTEXT_SHARE = 0.5;
/** What a match counts for when it rests on one rare name. */
const LONE_NAME_SHARE = 0.7;
/** Titles of two words, such as "Hello world", are equal by chance. */
const MIN_TERMS = 3;

const MAX_STORY_TERMS = 48;
const MAX_HEADLINES = 6;

/** The cosine of the report's terms and the story's, fading to half over the longest gap. */
function similarity({ headline: { time }, terms, context }: Report, story: StoryProfile): number {
  const gap = Math.max(story.firstTime - time, time - story.lastTime, 0);
  const span = Math.max(story.lastTime, time) - Math.min(story.firstTime, time);
  if (gap > MAX_GAP || span > MAX_SPAN || Math.max(terms.length, story.terms.length) < MIN_TERMS) return 0;

  const weights = new Map(story.terms);
  const inTitles = terms.filter((term) => weights.has(term.text));
  const inContext = terms.filter((term) => !weights.has(term.text) && story.context.includes(term.text));
  const fromContext = context.flatMap((text) => weights.get(text) ?? []);
  // Descriptions only add to what titles share, and are never compared with each other: many are boilerplate.
  const evidence = evidenceIn(inTitles);
  const support = CONTEXT_SHARE * (evidenceIn(inContext) + fromContext.length);
  const sharesEnough = evidence >= 1 && evidence + support >= ENOUGH_EVIDENCE;
  if (!sharesEnough && !inTitles.some((term) => term.mayBeName && term.isRare)) return 0;

  const length = Math.hypot(...weights.values());
  const ofTitles = sumOf(inTitles, (term) => term.weight * (weights.get(term.text) ?? 0)) / length;
  const ofContexts =
    sumOf(inContext, (term) => term.weight ** 2) + sumOf(fromContext, (weight) => (weight / length) ** 2);
  const cosine = ofTitles + (CONTEXT_SHARE * ofContexts) / 2;
  return cosine * (sharesEnough ? 1 : LONE_NAME_SHARE) * (1 - gap / MAX_GAP / 2);
}

function isOtherEvent({ headline, context }: Report, story: StoryProfile): boolean {
  const differsFrom = ({ title }: StoryHeadline) =>
    describeOtherThings({ title: headline.title, context }, { title, context: story.context });
  return onlyLooksAlike(headline, story.headlines) || story.headlines.every(differsFrom);
}

/** The candidate that reports the same event, if any does. */
export function chooseStory<Story extends { profile: StoryProfile }>(
  report: Report,
  candidates: Story[],
): Story | undefined {
  return candidates
    .map((story) => ({ story, score: similarity(report, story.profile) }))
    .filter(({ score }) => score >= MIN_SIMILARITY)
    .sort((a, b) => b.score - a.score)
    .find(({ story }) => !isOtherEvent(report, story.profile))?.story;
}

/** A story's profile once the report has joined it, or has begun it. Its size is bounded. */
export function profileWith({ headline, terms, context }: Report, story?: StoryProfile): StoryProfile {
  const weights = new Map(story?.terms);
  for (const { text, weight } of terms) weights.set(text, Math.round(((weights.get(text) ?? 0) + weight) * 100) / 100);
  return {
    firstTime: Math.min(story?.firstTime ?? headline.time, headline.time),
    lastTime: Math.max(story?.lastTime ?? headline.time, headline.time),
    terms: [...weights].sort((a, b) => b[1] - a[1]).slice(0, MAX_STORY_TERMS),
    context: story?.context.length ? story.context : context,
    headlines: [...(story?.headlines ?? []), headline].slice(-MAX_HEADLINES),
  };
}
