import type { CollectorOptions } from '../options.ts';
import type { Parser } from './parser.ts';

/** What a poll is given. */
export interface PollContext extends CollectorOptions {
  parser: Parser;
}
