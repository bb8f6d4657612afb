import { convertPlainly, convertSanitized, type Formats } from '@freshet/content/html/markdown';

export interface Batch {
  contents: string[];
  formats: Formats;
}

export const convertBatch = ({ contents, formats }: Batch) => contents.map((html) => convertSanitized(html, formats));

export const convertBatchPlainly = ({ contents, formats }: Batch) =>
  contents.map((html) => convertPlainly(html, formats));
