// The keyboard, and the start of the page.

// These wait their turn. The others must take the next keys at once.
const MARKING_KEYS = {f: giveFull, z: giveZero, x: clearMark, u: undo, s: letStand, n: creditSlip, a: creditAll};
const MOVING_KEYS = {j: () => step(1), arrowright: () => step(1), k: () => step(-1), arrowleft: () => step(-1), enter: onward};
const OTHER_KEYS = {
  p: () => $("points").focus(), c: () => $("comment").focus(), r: () => $("item-text").focus(),
  h: () => $("hide").click(), l: () => $("queues").showPicker(), "/": find, "?": () => $("keys").showModal(),
};

function keyInField({key, target, ctrlKey, metaKey}) {
  if (key === "Escape") {
    if (target.form) editItem(null);
    $("points").ariaInvalid = null;
    $("work").focus({preventScroll: true});
    complain(isUnsaved() ? complaint : "");
  } else if (key === "Enter" && (target === $("points") || (target === $("comment") && (ctrlKey || metaKey)))) {
    if (!$("points").ariaInvalid) $("work").focus({preventScroll: true});
    act(onward);
  } else return false;
  return true;
}

function keyOnPage(event) {
  const key = event.key.toLowerCase(), digit = /^\d$/.exec(key) ?? /(?<=^Digit)\d$/.exec(event.shiftKey ? "" : event.code);
  if (event.ctrlKey || event.metaKey || event.altKey) return false;
  if (key === "enter" && event.target.matches("a, button, summary")) return false;
  if (Object.hasOwn(OTHER_KEYS, key)) OTHER_KEYS[key]();
  else if (event.repeat) return Object.hasOwn(MOVING_KEYS, key);
  else if (Object.hasOwn(MOVING_KEYS, key)) act(MOVING_KEYS[key]);
  else if (Object.hasOwn(MARKING_KEYS, key)) act(() => panel && MARKING_KEYS[key]());
  else if (digit) act(() => toggle(panel?.rubric[(+digit[0] + 9) % 10]));
  else return false;
  return true;
}

addEventListener("keydown", (event) => {
  if (event.isComposing || document.querySelector("dialog[open]")) return;
  const isField = event.target.matches("textarea, select, input:not([type=checkbox])");
  if (isField ? keyInField(event) : keyOnPage(event)) event.preventDefault();
});

// After a click with the mouse, Enter goes onward and does not press the same thing again.
addEventListener("click", ({target, detail}) => {
  const pressed = target.closest("a, button, summary");
  if (detail && pressed && (document.activeElement === pressed || !pressed.isConnected)) $("work").focus({preventScroll: true});
});

// A PDF that was clicked in keeps the keys to itself, until the pointer leaves it.
addEventListener("pointerover", ({target}) => {
  const active = document.activeElement;
  if (active?.matches("iframe") && target !== active) $("work").focus({preventScroll: true});
});

$("work").focus();
act(followAddress);
