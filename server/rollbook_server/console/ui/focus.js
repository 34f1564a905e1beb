/** Keeps the keyboard's place when the element that had it is moved, disabled or taken away. */
/** @typedef {HTMLElement | SVGElement} Focusable */

/** The container that stands in for it. @type {Focusable | undefined} */
let standIn;
/** @type {Focusable[]} */
let lost = [];

/** @returns {Focusable[]} the element in focus, and all that it lies in */
export function focusTrail() {
  if (document.activeElement === standIn) return lost;
  const trail = [];
  for (let at = document.activeElement; at && at !== document.body; at = at.parentElement)
    trail.push(/** @type {Focusable} */ (at));
  return trail;
}

/**
 * Gives the focus back, or else to the nearest container, from which Tab goes on. It never goes to
 * another control, which a second press of Enter would set off unseen.
 * @param {Focusable[]} trail
 */
export function keepFocus(trail) {
  const now = document.activeElement;
  const adrift = !now || now === document.body || now === standIn;
  if (!adrift && !now.matches(":disabled, dialog:not([open]) *")) return;
  for (const element of trail) {
    if (element.matches(":disabled") || element.getClientRects().length === 0) continue;
    if (element !== trail[0] && !element.hasAttribute("tabindex")) {
      element.tabIndex = -1;
      element.addEventListener("focusout", () => element.removeAttribute("tabindex"), { once: true });
    }
    element.focus({ preventScroll: true });
    if (document.activeElement !== element) continue;
    [standIn, lost] = [element === trail[0] ? undefined : element, trail];
    return;
  }
}
