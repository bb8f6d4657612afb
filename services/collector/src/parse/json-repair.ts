import { NotAFeedError } from './entry.ts';

const ESCAPED = new Map([
  ['\n', '\\n'],
  ['\t', '\\t'],
]);

/** Parses JSON that may have raw control characters in strings, trailing commas, junk after it, or no end. */
export function parseJsonLeniently(text: string): { value: unknown; cutShort: boolean } {
  const value = tryParse(text);
  if (value !== undefined) return { value, cutShort: false };

  const { json, cutShort } = repair(text);
  const repaired = tryParse(json);
  if (repaired !== undefined) return { value: repaired, cutShort };
  throw new NotAFeedError(
    cutShort ? 'the JSON is malformed, or cut short before its first whole entry' : 'the body is malformed JSON',
  );
}

function tryParse(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

/** A document with no end is closed after the last whole object in one of its top-level arrays. */
function repair(text: string): { json: string; cutShort: boolean } {
  const pieces: string[] = [];
  let copiedTo = 0;
  const replace = (index: number, replacement: string) => {
    pieces.push(text.slice(copiedTo, index), replacement);
    copiedTo = index + 1;
  };
  let wholePieces = 0;
  let depth = 0;
  let inString = false;
  let lastToken = 0;

  for (let index = 0; index < text.length; index++) {
    const character = text.charAt(index);
    if (inString) {
      if (character === '\\') index++;
      else if (character === '"') inString = false;
      else if (character < ' ') replace(index, ESCAPED.get(character) ?? '');
      continue;
    }
    if (character === '"') inString = true;
    else if (character === '{' || character === '[') depth++;
    else if (character === '}' || character === ']') {
      if (text[lastToken] === ',') replace(lastToken, '');
      replace(index, character);
      if (--depth === 0) return { json: pieces.join(''), cutShort: false };
      if (depth === 2 && character === '}') wholePieces = pieces.length;
    }
    if (character > ' ') lastToken = index;
  }
  return { json: `${pieces.slice(0, wholePieces).join('')}]}`, cutShort: true };
}
