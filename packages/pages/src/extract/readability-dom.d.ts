/** The small DOM that Readability ships for Firefox's reader view. It accepts only well-formed markup. */
declare module '@mozilla/readability/JSDOMParser.js' {
  export default class JSDOMParser {
    parse(xhtml: string): Document;
  }
}
