/** The members that have each key, in their order. */
export function groupBy<Member, Key>(members: Member[], keysOf: (member: Member) => Key[]): Map<Key, Member[]> {
  const groups = new Map<Key, Member[]>();
  for (const member of members) {
    for (const key of keysOf(member)) if (!groups.get(key)?.push(member)) groups.set(key, [member]);
  }
  return groups;
}
