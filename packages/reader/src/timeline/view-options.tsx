import { placeOfOlderItems } from '../state/place.ts';
import { amendList, isCovered, navigate, openPanel, type Route } from '../state/route.tsx';
import { useCanChange } from '../state/session.ts';
import { Button } from '../ui/buttons.tsx';
import { useKeys } from '../ui/hooks.ts';
import { Icon, type IconName } from '../ui/icon.tsx';
import { Legend } from './card.tsx';

const showOlder = () => amendList({ older: '1' }, { place: placeOfOlderItems() });

/** Ways to narrow or widen the list. They are above it, since its end may be hundreds of cards away. */
export function ViewOptions({ route, hasOlder }: { route: Route; hasOlder: boolean }) {
  const canChange = useCanChange();
  const toggleUnread = () => amendList({ show: route.show === 'unread' ? '' : 'unread' });
  useKeys({ u: toggleUnread, S: () => navigate({ show: 'saved' }) }, !isCovered(route));
  return (
    <div class="view-options">
      {route.show !== 'saved' && (
        <Option icon="dot" label="Unread only" isOn={route.show === 'unread'} onClick={toggleUnread} />
      )}
      {(route.feed || route.show || route.order) && (
        <Option
          icon="up"
          label="Oldest first"
          isOn={route.order === 'oldest'}
          onClick={() => amendList({ order: route.order ? '' : 'oldest' })}
        />
      )}
      {hasOlder && <Option icon="clock" label="Show older items" onClick={showOlder} />}
      {route.older && <Option icon="clock" label="Hide older items" onClick={() => amendList({ older: '' })} />}
      {route.query && canChange && (
        <Option icon="plus" label="Save this search" onClick={() => openPanel('save-search')} />
      )}
      <Legend />
    </div>
  );
}

function Option({ icon, label, isOn, onClick }: { icon: IconName; label: string; isOn?: boolean; onClick(): void }) {
  return (
    <button type="button" class="chip" aria-pressed={isOn} onClick={onClick}>
      <Icon name={icon} />
      {label}
    </button>
  );
}

export function ShowOlder() {
  return <Button onClick={showOlder}>Show older items</Button>;
}
