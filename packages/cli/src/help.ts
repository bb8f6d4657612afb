/** The end of a help page. Each example is what follows `freshet`. */
export function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  freshet ${line}`).join('\n')}`;
}
