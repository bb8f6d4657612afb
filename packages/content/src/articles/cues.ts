// Words that hint at what a part of a page is for. What each hint is worth is the model's to say.

import { anyWord } from './elements.ts';

/** In the class, id or role of a block around a line. */
export const LABEL_CUES = {
  inText: anyWord('description desc details? overview rte richtext rich wysiwyg prose editor intro seo copy'),
  inSpecification: anyWord('specs? specifications? features? attributes? highlights? benefits?'),
  inFold: anyWord('accordion faqs? collaps\\w+ tabs? tabpanel toggle'),
  inCard: anyWord('cards? tiles? teaser results? grid'),
  inProduct: anyWord('products?'),
  inSlider: anyWord('carousel slider slides? swiper slick splide'),
  inRelated: anyWord(
    'related\\w* recommend\\w* recs? similar upsells? cross recent\\w* also popular trending sponsor\\w*',
  ),
  inMenu: anyWord('nav navbar navigation menu megamenu submenu dropdown pagination toolbar'),
  inFooter: anyWord('footer contentinfo'),
  inHeader: anyWord('header masthead announcement topbar'),
  inPrompt: anyWord('cta banner promo\\w* newsletters? subscribe signup contact form share social'),
  inOrder: anyWord(`
    cart minicart shipping delivery returns? payment checkout buy wishlist compare quick\\w* swatch\\w* variants? options?
  `),
  inRating: anyWord('ratings? stars?'),
  inTestimonial: anyWord('testimonials? quote'),
  inSidebar: anyWord('aside sidebar sort\\w*'),
  inHero: anyWord('hero'),
  inTitle: anyWord('title name heading'),
  inButton: anyWord('btn button badge label'),
  inList: anyWord('li'),
  inSection: anyWord('section article'),
};

/** In a line's own text, in lower case. */
export const TEXT_CUES = {
  aboutOrders: /\b(?:cart|checkout|shipping|delivery|returns|in stock|sold out|wishlist|add to|quick view|refund)\b/,
  aboutTheSite:
    /©|\b(?:cookies?|privacy|terms|sign (?:in|up)|log ?in|subscribe|newsletter|e-?mail|javascript|browser|account)\b/,
  aboutRatings: /\b(?:reviews?|stars?|ratings?|rated|verified)\b/,
  command:
    /^(?:learn|read|view|see|shop|show|get|contact|explore|book|buy|try|start|download|request|discover|go|skip)\b/,
  firstPerson: /\b(?:i|my|me)\b/,
  toTheReader: /\b(?:we|our|you|your)\b/,
};

/** In a short heading, in lower case. */
export const FURTHER_READING =
  /\b(?:related|similar|also|recently|recommend\w*|you (?:may|might)|more (?:from|like)|bought|popular|trending|latest|featured|explore|resources|insights|blog)\b/;
export const PARTICULARS =
  /\b(?:description|details|overview|about|features|highlights|spec\w*|materials?|ingredients|included|benefits|how|why|what|faqs?|questions)\b/;
export const CUSTOMERS_WORDS = /\b(?:reviews?|testimonials?|customers?|clients?|say|saying)\b/;
