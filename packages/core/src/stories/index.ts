export { forgetOldStories, giveStories } from './store.ts';
