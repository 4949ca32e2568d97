// The rubric: ticking its items, and the form that adds or changes one for everybody.

let editedItem = null, drawnItems = "";

function toggle(item) {
  if (!item) return;
  const items = draft.items.includes(item.id) ? draft.items.filter((id) => id !== item.id) : [...draft.items, item.id];
  // An item that has points hands the score back to the rubric.
  edit({items, score: item.points ? null : draft.score});
}

function itemRow(item, at) {
  const box = make("input", {type: "checkbox", onchange: () => act(() => toggle(item))});
  const worth = make("b", {className: item.points > 0 ? "gain" : ""}, item.points && signed(item.points));
  const label = make("label", {}, box, make("kbd", {}, at < 10 ? String((at + 1) % 10) : "\u00a0"), make("span", {}, item.text), worth, make("small", {title: "Marks that use it"}));
  const pencil = make("button", {title: "Change for all", ariaLabel: `Change: ${item.text}`, onclick: () => editItem(item)}, "\u270e");
  return make("li", {}, label, pencil);
}

function drawRubric() {
  $("rubric").hidden = !panel.isManual;
  const items = JSON.stringify(panel.rubric);
  if (items !== drawnItems) $("items").replaceChildren(...panel.rubric.map(itemRow));
  drawnItems = items;
  panel.rubric.forEach((item, at) => {
    const row = $("items").children[at];
    row.querySelector("input").checked = draft.items.includes(item.id);
    row.querySelector("small").textContent = `\u00d7${panel.uses[item.id] ?? 0}`;
  });
  $("direction").options[0].text = `Deduct from ${shown(panel.outOf)}`;
  $("direction").selectedIndex = +panel.countsUp;
  $("direction").disabled = Object.keys(panel.uses).length > 0;
  $("item-points").placeholder = panel.countsUp ? "+1" : "\u22121";
  $("item-save").textContent = editedItem ? `Change ${counted(panel.uses[editedItem.id] ?? 0, "mark")}` : "Add and tick";
  $("item-delete").hidden = !editedItem;
}

function editItem(item) {
  editedItem = item;
  $("item-text").value = item?.text ?? "";
  $("item-points").value = item ? signed(item.points) : "";
  if (panel) drawRubric();
  (item ? $("item-text") : $("work")).focus({preventScroll: true});
  if (item) $("item").scrollIntoView({block: "nearest"});
}

async function saveItem() {
  const typed = $("item-points").value.trim() || "0";
  // A number without a sign goes the way that the rubric counts.
  const points = parsed(typed) * (panel.countsUp || /^[-+\u2212]/.test(typed) ? 1 : -1);
  if (Number.isNaN(points)) throw new Error(`"${typed}" is not a number of points.`);
  const item = {id: editedItem?.id ?? crypto.randomUUID().slice(0, 8), text: $("item-text").value, points: points || 0};
  const isNew = !editedItem;
  if (await change("rubric", {old: editedItem, new: item})) {
    editItem(null);
    if (isNew) toggle(item);
  } else {
    editedItem = panel.rubric.find((each) => each.id === item.id) ?? null;
  }
}

$("item").onsubmit = (event) => { event.preventDefault(); act(() => $("item-text").value && saveItem()); };
$("item-cancel").onclick = () => editItem(null);
$("item-delete").onclick = () => act(async () => {
  const uses = panel.uses[editedItem.id];
  if (uses && !confirm(`Take "${editedItem.text}" and its points out of ${counted(uses, "mark")}?`)) return;
  await change("rubric", {old: editedItem});
  editItem(null);
});
$("direction").onchange = ({target: {selectedIndex}}) => {
  $("work").focus({preventScroll: true});
  act(() => change("rubric", {counts_up: selectedIndex === 1}));
};
