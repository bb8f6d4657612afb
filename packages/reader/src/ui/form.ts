import type { TargetedSubmitEvent } from 'preact';

/** A submit handler that stays on the page and reads the form's fields by name, trimmed. */
export function onSubmit(handle: (field: (name: string) => string) => void) {
  return (event: TargetedSubmitEvent<HTMLFormElement>) => {
    event.preventDefault();
    const data = new FormData(event.currentTarget);
    handle((name) => String(data.get(name) ?? '').trim());
  };
}
