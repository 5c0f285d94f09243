/** What a group of checkboxes has chosen, once `item` is checked or unchecked. */
export const toggled = <Item>(chosen: readonly Item[], item: Item, checked: boolean): Item[] =>
  checked ? [...chosen, item] : chosen.filter((other) => other !== item);
