import { MAX_NAME_LENGTH, MAX_QUERY_LENGTH } from '@freshet/base/contract';
import { invalid, refusal } from '@freshet/base/errors';
import {
  accountChanges,
  all,
  type ItemColumns,
  itemArticles,
  itemFindings,
  itemStates,
  items,
  keptArticles,
  type Queryable,
  subscriptions,
  usually,
} from '@freshet/db';
import { and, type Column, eq, type Placeholder, type SQL, type SQLWrapper, sql } from 'drizzle-orm';
import {
  holdsItem,
  isPrivateItem,
  isSelectedSubscription,
  keepsItem,
  type LinkSelection,
  loadLinkSelection,
  namesLinks,
  ownTime,
} from '../links/index.ts';
import { checkLength, checkText } from '../requests.ts';
import { clearerForm, searchQuery } from '../search/index.ts';

// Which items exist for an account, and which of them a request is about. Pages, streams, webhooks, counts and
// MarkRead are all built from these conditions, so they agree. Each needs the item's `subscriptions` row in scope.

export interface Selection<Later = never> extends LinkSelection<Later> {
  /** The request's query. Empty, which matches nothing, when it holds no word. */
  tsquery?: string | Later;
  read?: boolean;
  saved?: boolean;
  label?: string | Later;
  noted?: boolean;
  /** Leaves out the items that may have come from behind a login. */
  omitsPrivate?: boolean;
}

/** A placeholder stands for it in a statement that is built once. */
type AccountId = number | Placeholder | Column;

function parseQuery(field: string, text: string) {
  checkLength(field, text, MAX_QUERY_LENGTH);
  return text.trim() ? searchQuery(text) : undefined;
}

/** The tsquery of a subscription's filter or a channel's query, which may consist of exclusions alone. */
export function readStoredQuery(field: string, text: string): string | null {
  const query = parseQuery(field, text);
  if (/[^\P{Cc}\s]|\p{Cs}/u.test(text)) throw invalid(field, 'must not hold control characters');
  if (query?.tsquery === '')
    throw refusal('QUERY_WITHOUT_WORDS', `${field} holds no word, so it would hide every item`, { field });
  const form = clearerForm(text);
  if (form) throw invalid(field, `is ambiguous: ${form}`);
  return query?.tsquery ?? null;
}

/** The tsquery of a request's query that has been checked before. */
export const tsqueryOf = (query: string): string | undefined => parseQuery('query', query)?.tsquery;

export interface SelectionRequest extends Pick<Selection, 'read' | 'saved' | 'label' | 'noted' | 'omitsPrivate'> {
  feedLinkIds: string[];
  channel: string;
  query: string;
}

export async function loadSelection(
  db: Queryable,
  caller: { accountId: number },
  request: SelectionRequest,
): Promise<Selection> {
  const query = parseQuery('query', request.query);
  if (query?.onlyExcludes)
    throw refusal('QUERY_ONLY_EXCLUDES', 'query only excludes words; add at least one word to look for', {
      field: 'query',
    });
  const { read, saved, label = '', noted, omitsPrivate } = request;
  checkText('label', label, MAX_NAME_LENGTH);
  return {
    ...(await loadLinkSelection(db, caller, request)),
    tsquery: query?.tsquery,
    read,
    saved,
    label: label.trim() || undefined,
    noted,
    omitsPrivate,
  };
}

/** The selection of a webhook or a share, and the columns that hold it. */
export async function loadSelectionToStore(db: Queryable, caller: { accountId: number }, request: SelectionRequest) {
  const { query } = request;
  if (query.includes('\0')) throw invalid('query', 'must not hold control characters');
  const selection = await loadSelection(db, caller, request);
  return { selection, columns: { feedLinkIds: selection.linkIds, channel: selection.channel?.name ?? '', query } };
}

/** Joins an item to the account's subscription to its link. */
export const ofItsLink = (accountId: AccountId, item: ItemColumns = items): SQL =>
  sql`(${subscriptions.accountId} = ${accountId} and ${subscriptions.feedLinkId} = ${item.feedLinkId})`;

/** Joins an item to the account's state of it. */
export const ofItsState = (accountId: number): SQL =>
  all(eq(itemStates.accountId, accountId), eq(itemStates.itemId, items.id));

const stateOf = (value: SQL, accountId: AccountId, item: ItemColumns) =>
  sql`(select ${value} from ${itemStates} state where state.account_id = ${accountId} and state.item_id = ${item.id})`;

const isSaved = (accountId: AccountId, item: ItemColumns = items): SQL<boolean> =>
  sql`(${stateOf(sql`saved`, accountId, item)} is true)`;

/** Whether the account has saved, labelled or noted the item. */
export const isHeld = (accountId: AccountId, item: ItemColumns = items): SQL<boolean> =>
  sql`(${stateOf(holdsItem, accountId, item)} is true)`;

const hasLabel = (label: string | Placeholder) => sql`is_annotated and labels @> array[${label}::text]`;
const hasNote = sql`is_annotated and note <> ''`;

/** Whether the selection is of saved, labelled or noted items. Their states find them, at any age and in any link. */
export const isOfHeldItems = ({ saved, label, noted }: Selection<Placeholder>): boolean =>
  Boolean(saved || label || noted);

/** The condition on rows of `item_states` that finds those. */
export const heldStates = ({ accountId, saved, label, noted }: Selection<Placeholder>): SQL =>
  all(sql`account_id = ${accountId}`, saved && sql`saved`, label ? hasLabel(label) : undefined, noted && hasNote);

export const isAmongHeld = (selection: Selection<Placeholder>): SQL =>
  sql`${items.id} in (select item_id from ${itemStates} where ${heldStates(selection)})`;

export const isRead = (accountId: AccountId, item: ItemColumns = items): SQL<boolean> =>
  sql`coalesce(${stateOf(sql`read`, accountId, item)}, ${item.id} <= ${subscriptions.readThrough}, false)`;

/** No item of the subscription in scope up to this id is unread, so an index can pass over them. */
export const allReadThrough: SQL = sql`least(${subscriptions.readThrough}, (
  select min(state.item_id + 0) - 1 from ${itemStates} state
  where state.account_id = ${subscriptions.accountId} and state.feed_link_id = ${subscriptions.feedLinkId}
    and state.read = false))`;

/** Joins an item to its article, if that is its content for the account: by full text, or as it was on unsubscribing. */
export const ofItsArticle = (accountId: AccountId, item: ItemColumns = items): SQL => sql`(
  ${itemArticles.itemId} = ${item.id} and (${subscriptions.fullText} or ${subscriptions.accountId} is null and exists (
    select from ${keptArticles} kept where kept.item_id = ${item.id} and kept.account_id = ${accountId} offset 0)))`;

/** The terms by which the account's queries judge an item. Most items need no other table for that. */
export const termsOf = (accountId: AccountId, item: ItemColumns) => sql`coalesce(
  case when ${subscriptions.fullText} or ${subscriptions.accountId} is null
    then (select search from ${itemArticles} where ${ofItsArticle(accountId, item)}) end,
  case when ${item.description} = '' then (select search from ${itemFindings} where item_id = ${item.id}) end,
  ${item.search})`;

const passesFilter = (item: ItemColumns): SQL =>
  usually(sql`case when ${subscriptions.filterTsquery} is null then true
    else ${termsOf(subscriptions.accountId, item)} @@ ${subscriptions.filterTsquery} end`);

/**
 * Whether the subscription in scope has the item without having saved it. Its own retention decides, so it makes no
 * difference that the store keeps the item for a neighbour.
 */
export const isRetained = (item: ItemColumns = items): SQL =>
  sql`(not ${item.isRemoved} and coalesce(${ownTime(item)} > ${subscriptions.expiredThrough}, true))`;

/** Whether an item of a followed link exists for the account. */
export const isShown = (accountId: AccountId, item: ItemColumns = items): SQL =>
  sql`(${passesFilter(item)} and (${isRetained(item)} or ${isHeld(accountId, item)}))`;

/** Whether the account may name the item by its id: it is shown, saved or lately unsaved. The subscription may be missing. */
export const isReachable = (accountId: AccountId, item: ItemColumns = items): SQL =>
  sql`((${subscriptions.accountId} is not null and ${passesFilter(item)} and ${isRetained(item)})
    or ${stateOf(keepsItem, accountId, item)} is true)`;

/**
 * The position in the change log at which a longer retention last admitted the item in scope, if one did. The sum keeps
 * the planner from reading all of the account's changes for each item.
 */
export const admittedAt: SQL = sql`(
  select max(admission.position + 0) from ${accountChanges} admission
  where admission.account_id = ${subscriptions.accountId} and admission.feed_link_id = ${subscriptions.feedLinkId}
    and admission.admitted_through >= ${ownTime()})`;

/** An item that was stored for others before this position reached the subscription only then. */
export const handedOverAt: SQL = sql`greatest(${subscriptions.since}, ${admittedAt})`;

/** Whether a vector matches the request's query and its channel's. Undefined when there is neither. */
export function matchesQueries(
  { tsquery, channel }: Selection<Placeholder>,
  vector: SQLWrapper = items.search,
): SQL | undefined {
  if (tsquery === '') return sql`false`;
  return and(...[tsquery, channel?.tsquery].map((query) => (query ? sql`${vector} @@ ${query}::tsquery` : undefined)));
}

/**
 * Stands in for the table of items: those within `bounds` that the search indexes find for the selection's queries,
 * by their own terms, a found description's or an article's. `matchesItem` then judges each by the right one of these.
 * The offset has the planner find the best way to them all, and bet on no early match. A `hint` changes only its guess.
 */
export function possibleMatches(
  selection: Selection<Placeholder>,
  bounds?: SQL,
  { order, hint }: { order?: SQL; hint?: SQL } = {},
): SQL {
  const matchesOwn = matchesQueries(selection);
  if (!matchesOwn) return sql`(select * from ${items} where ${all(bounds)}) ${items}`;
  const matchesLater = sql`${items.id} in (
    select item_id from ${itemFindings} where ${matchesQueries(selection, itemFindings.search)}
    union all select item_id from ${itemArticles} where ${matchesQueries(selection, itemArticles.search)}
      and feed_link_id in (select feed_link_id from ${subscriptions} where account_id = ${selection.accountId} and full_text))`;
  return sql`(
    (select * from ${items} where ${all(bounds, matchesOwn, hint)} ${order}) union all
    (select * from ${items} where ${all(bounds, matchesLater, sql`(${matchesOwn}) is not true`)} ${order})
    ${order} offset 0) ${items}`;
}

/** What the request asks of the item itself, rather than of its link. */
export function matchesItem(selection: Selection<Placeholder>, item: ItemColumns = items): SQL {
  const { accountId, read, saved, label, noted } = selection;
  return all(
    matchesQueries(selection, termsOf(accountId, item)),
    read !== undefined && sql`${isRead(accountId, item)} = ${sql.raw(String(read))}`,
    saved !== undefined && sql`${isSaved(accountId, item)} = ${sql.raw(String(saved))}`,
    label !== undefined && sql`${stateOf(hasLabel(label), accountId, item)} is true`,
    noted && sql`${stateOf(hasNote, accountId, item)} is true`,
    selection.omitsPrivate && sql`not ${isPrivateItem(accountId, item)}`,
  );
}

/** Whether an item of a selected link is selected. */
export const isSelectedItem = (selection: Selection<Placeholder>, item: ItemColumns = items): SQL =>
  all(isShown(selection.accountId, item), matchesItem(selection, item));

/** The end of a query for the selected items of followed links. */
export const fromSelectedItems = (selection: Selection): SQL => sql`
  from ${possibleMatches(selection)} join ${subscriptions} on ${ofItsLink(selection.accountId)}
  where ${isSelectedSubscription(selection)} and ${isSelectedItem(selection)}`;

/** Whether any item is selected. Its subscription may be missing, since held items outlast theirs. */
export const isInSelection = (selection: Selection): SQL =>
  isOfHeldItems(selection)
    ? all(namesLinks(selection) && isSelectedSubscription(selection), matchesItem(selection))
    : all(isSelectedSubscription(selection), isSelectedItem(selection));
