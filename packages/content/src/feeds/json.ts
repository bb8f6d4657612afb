import { getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { NotAFeedError } from './entry.ts';

const STRING = /"[^"\\]*(?:\\.[^"\\]*)*"?/gs;

const endOf = ({ offset, length }: Node) => offset + length;

/** Servers paste text into strings without escaping its line ends, at which the parser would end the string. */
const escapeLineEnds = (string: string) => string.replaceAll('\r', '').replaceAll('\n', '\\n');

/**
 * Reads JSON that may have control characters in strings, trailing commas, comments, junk after it, or no end.
 * A document with no end keeps the whole members of its `items`.
 */
export function readJson(text: string): { value: unknown; cutShort: boolean } {
  try {
    return readLeniently(text.replace(STRING, escapeLineEnds));
  } catch (error) {
    if (error instanceof RangeError) throw new NotAFeedError('the JSON is too deeply nested, or too long');
    throw error;
  }
}

function readLeniently(json: string): { value: unknown; cutShort: boolean } {
  const errors: ParseError[] = [];
  // A value that is never closed takes in the added space, which is how it is known.
  const root = parseTree(`${json} `, errors, { allowTrailingComma: true });
  if (!root) throw new NotAFeedError('the body is malformed JSON');
  const isWhole = (node: Node) => endOf(node) <= json.length;
  const cutShort = !isWhole(root);

  const items = root.children?.find(({ children }) => children?.[0]?.value === 'items')?.children?.[1]?.children ?? [];
  if (!items.every(isWhole)) items.pop();
  const lastRead = cutShort ? items.at(-1) : root;
  if (!lastRead) throw new NotAFeedError('the JSON is malformed, or cut short before its first whole entry');
  // The parser recovers from any fault, but from most by dropping text.
  const fault = errors.find(
    ({ error, offset }) => offset < endOf(lastRead) && printParseErrorCode(error) !== 'InvalidCharacter',
  );
  if (fault) throw new NotAFeedError(`the body is malformed JSON (${printParseErrorCode(fault.error)})`);
  return { value: getNodeValue(root), cutShort };
}
