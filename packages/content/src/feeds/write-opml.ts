import { escapeUTF8 } from 'entities';
import { storable } from '../html/characters.ts';
import { type FolderRule, MAX_FOLDER_DEPTH, type Outline } from './opml.ts';

const NAMESPACE = 'urn:freshet:opml';

interface Folder {
  feeds: Outline[];
  rule?: FolderRule;
  subfolders: Map<string, Folder>;
}

const emptyFolder = (): Folder => ({ feeds: [], subfolders: new Map() });

/** A channel's name is a path, unless it could not be read back as one. */
function folderOf(root: Folder, channel: string): Folder {
  const steps = channel.split('/');
  let folder = root;
  for (const name of steps.every(Boolean) && steps.length < MAX_FOLDER_DEPTH ? steps : [channel]) {
    const subfolder = folder.subfolders.get(name) ?? emptyFolder();
    folder.subfolders.set(name, subfolder);
    folder = subfolder;
  }
  return folder;
}

/** Readers fold line ends and trim, so white space that matters is written as a reference. */
function quoted(value: string): string {
  return `"${escapeUTF8(storable(value)).replace(/[\t\n\r]|^\s|\s$/g, (space) => `&#${space.charCodeAt(0)};`)}"`;
}

const attributes = (values: Record<string, string | undefined>) =>
  Object.entries(values)
    .map(([name, value]) => (value ? ` ${name}=${quoted(value)}` : ''))
    .join('');

function linesOf({ feeds, subfolders }: Folder, indent: string): string[] {
  return [
    ...feeds.map(({ url, title, siteUrl, overrides, fromPage }) => {
      const ours = { 'freshet:overrides': overrides, 'freshet:fromPage': fromPage ? 'true' : '' };
      const optional = attributes({ title, xmlUrl: url, htmlUrl: siteUrl, ...ours });
      return `${indent}<outline type="rss" text=${quoted(title)}${optional}/>`;
    }),
    ...[...subfolders].flatMap(([name, folder]) => {
      const { query, allLinks } = folder.rule ?? {};
      const rule = { 'freshet:query': query, 'freshet:allLinks': allLinks ? 'true' : '' };
      const start = `${indent}<outline${attributes({ text: name, title: name, ...rule })}>`;
      return [start, ...linesOf(folder, `${indent}  `), `${indent}</outline>`];
    }),
  ];
}

/** OPML 2.0 with a folder for each channel, and each feed under every channel that it has. */
export function writeOpml(outlines: Outline[], rules: FolderRule[] = []): string {
  const root = emptyFolder();
  for (const outline of outlines) {
    if (outline.channels.length === 0) root.feeds.push(outline);
    for (const channel of outline.channels) folderOf(root, channel).feeds.push(outline);
  }
  for (const rule of rules) folderOf(root, rule.channel).rule = rule;
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<opml version="2.0" xmlns:freshet="${NAMESPACE}">`,
    '  <head><title>Freshet subscriptions</title></head>',
    '  <body>',
    ...linesOf(root, '    '),
    '  </body>',
    '</opml>\n',
  ].join('\n');
}
