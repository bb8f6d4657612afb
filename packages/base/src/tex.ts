/** TeX that a page leaves for a script to draw. As in Pandoc, "$5 and $6" is none: no digit may follow the last `$`. */
export const TEX_IN_TEXT =
  /\$\$([^$]{1,2000})\$\$|\\\[(.{1,2000}?)\\\]|\\\((.{1,500}?)\\\)|(?<![\w$])\$(?!\s)([^$]{1,500})(?<![\s\\])\$(?![\w$])/gs;
