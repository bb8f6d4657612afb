/** esbuild gathers imported style sheets into reader.css. */
declare module '*.css';
