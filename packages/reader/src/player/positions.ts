import { load, save } from '../state/storage.ts';

const MAX_REMEMBERED = 50;

/** The latest comes last. */
const loadPositions = () => load<[itemId: string, seconds: number][]>('positions') ?? [];

/** Where listening to an episode stopped, in this browser. */
export function positionOf(itemId: string): number {
  return new Map(loadPositions()).get(itemId) ?? 0;
}

export function rememberPosition(itemId: string, seconds: number): void {
  const others = loadPositions().filter(([id]) => id !== itemId);
  save('positions', [...others, [itemId, seconds]].slice(-MAX_REMEMBERED));
}
