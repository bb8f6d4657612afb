/** `import file from './x.ts?thread'` bundles x.ts on its own and gives its path, to start a worker thread from. */
declare module '*?thread' {
  const file: string;
  export default file;
}
