import { useKeys } from '../state/hooks.ts';
import { placeOfOlderItems } from '../state/place.ts';
import { amendList, isCovered, navigate, openPanel, type Route, showsKept } from '../state/route.tsx';
import { useCanChange } from '../state/session.ts';
import { Button, Chip } from '../ui/buttons.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Field, type Fields, Form, useAction } from '../ui/form.tsx';
import { Objection } from '../words/explain.ts';
import { dateOf, startOfDay } from '../words/format.ts';
import { Legend } from './card.tsx';

const showOlder = () => amendList({ older: '1' }, { place: placeOfOlderItems() });

/** Ways to narrow or widen the list. They are above it, since its end may be hundreds of cards away. */
export function ViewOptions({ route, hasOlder }: { route: Route; hasOlder: boolean }) {
  const canChange = useCanChange();
  const toggleUnread = () => amendList({ show: route.show === 'unread' ? '' : 'unread' });
  const ordering = (order: string) => ({
    isOn: route.order === order,
    onClick: () => amendList({ order: route.order === order ? '' : order }),
  });
  const days = daysOf(route);
  const isNarrowed = route.channel || route.feed || route.label || route.query || route.show === 'saved';
  // A share cannot select by notes, so it would publish more than is on show.
  const isShareable = isNarrowed && route.show !== 'noted';
  useKeys({ u: toggleUnread, S: () => navigate({ show: 'saved' }) }, !isCovered(route));
  return (
    <div class="view-options">
      {!showsKept(route) && (
        <Chip icon="dot" label="Unread only" isOn={route.show === 'unread'} onClick={toggleUnread} />
      )}
      {(route.feed || route.label || route.show || route.order === 'oldest') && (
        <Chip icon="up" label="Oldest first" {...ordering('oldest')} />
      )}
      {route.query && <Chip icon="search" label="Best first" {...ordering('best')} />}
      {(route.query || days) && (
        <Chip icon="clock" label={days || 'Dates'} isOn={days !== ''} onClick={() => openPanel('dates')} />
      )}
      {hasOlder && <Chip icon="clock" label="Show older items" onClick={showOlder} />}
      {route.older && <Chip icon="clock" label="Hide older items" onClick={() => amendList({ older: '' })} />}
      {route.query && canChange && (
        <Chip icon="plus" label="Save this search" onClick={() => openPanel('save-search')} />
      )}
      {isShareable && canChange && <Chip icon="out" label="Share" onClick={() => openPanel('share')} />}
      <Legend />
    </div>
  );
}

export function ShowOlder() {
  return <Button onClick={showOlder}>Show older items</Button>;
}

/** The route's range of days in words, or nothing. */
function daysOf({ from, to }: Route): string {
  const [first, last] = [startOfDay(from), startOfDay(to)].map((time) => time !== undefined && dateOf(time));
  if (first && last) return first === last ? first : `${first} to ${last}`;
  return (first && `From ${first}`) || (last && `Up to ${last}`) || '';
}

export function DatesPanel({ route }: { route: Route }) {
  async function narrow(fields: Fields) {
    const [from, to] = [fields.text('from'), fields.text('to')];
    if (from && to && to < from) throw new Objection('The last day is before the first.');
    amendList({ from, to });
  }
  const anyDate = <Button onClick={() => amendList({ from: '', to: '' })}>Any date</Button>;
  return (
    <Dialog title="Dates">
      <Form action={useAction()} submitLabel="Show" buttons={anyDate} onSubmit={narrow}>
        <Field label="First day" type="date" name="from" defaultValue={route.from} max="9999-12-30" autofocus />
        <Field label="Last day" type="date" name="to" defaultValue={route.to} max="9999-12-30" />
      </Form>
    </Dialog>
  );
}
