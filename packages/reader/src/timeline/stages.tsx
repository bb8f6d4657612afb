import { type FeedItem, Freshness } from '@freshet/client';

const LEGEND = [
  ['fresh', 'under 1 h'],
  ['recent', 'under 6 h'],
  ['aging', 'under 12 h'],
  ['old', 'under 18 h'],
  ['stale', 'under 24 h'],
];

/** The name by which the style sheet knows an item's age. */
export function stageOf(item: FeedItem): string {
  return Freshness[item.freshness].toLowerCase();
}

/** The key to the cards' colours. */
export function Legend() {
  return (
    <ul class="legend" aria-label="How items age">
      {LEGEND.map(([stage, age]) => (
        <li key={stage} data-stage={stage} title={age}>
          {stage}
        </li>
      ))}
    </ul>
  );
}
