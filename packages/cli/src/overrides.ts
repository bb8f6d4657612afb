import { countOrOff, duration, durationOrOff } from './arguments.ts';
import { remoteCommand } from './remote.ts';

/** A command that sets a link's overrides. Each option is named as the field that it sets. */
export function overridingCommand(name: string) {
  return remoteCommand(name)
    .optionsGroup("Overrides of the server's settings:")
    .option('--title <text>', "show this in place of the feed's own title")
    .option('--archive', 'collect, show and keep every entry, whatever its age')
    .option('--no-archive', 'undo --archive')
    .option('--paused', 'poll it only when "freshet collect" names it')
    .option('--no-paused', 'undo --paused')
    .option('--poll-interval <duration>', 'the time between polls', duration)
    .option('--item-cutoff <duration|off>', 'collect no entry older than this', durationOrOff)
    .option('--item-max-count <count|off>', 'collect only this many of the newest entries', countOrOff)
    .option('--display-max-age <duration|off>', 'hide items older than this', durationOrOff)
    .option('--retention <duration|off>', 'delete items older than this', durationOrOff)
    .optionsGroup('Options:');
}
