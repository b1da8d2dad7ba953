// Building pages. Text only ever enters one as text nodes, so it cannot become markup.

const STILL_MS = 2500;

export const $ = (id) => document.getElementById(id);

export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

// Rewriting the same text would make a screen reader say it again, and drop a selection.
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export function showText(element, text) {
  setText(element, text);
  element.hidden = !text;
}

let touchedAt = -Infinity;
for (const name of ["pointerdown", "pointermove"]) addEventListener(name, () => (touchedAt = performance.now()), true);

// While a finger or the mouse is at work, no row leaves or changes places, and new ones go last.
// The rows that stay are kept, so that the keyboard's focus survives each update.
export function setRows(list, items, key, create, update) {
  const busy = list.children.length > 0 && performance.now() - touchedAt < STILL_MS;
  const keys = new Set(items.map(key));
  for (const row of [...list.children]) {
    row.classList.toggle("gone", !keys.has(row.key));
    if (!keys.has(row.key) && !busy) row.remove();
  }
  const rows = new Map([...list.children].map((row) => [row.key, row]));
  items.forEach((item, index) => {
    const row = rows.get(key(item)) ?? Object.assign(create(item), { key: key(item) });
    if (!busy && list.children[index] !== row) list.insertBefore(row, list.children[index] ?? null);
    else if (!row.parentNode) list.append(row);
    update(row, item);
  });
}
