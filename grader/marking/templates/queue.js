// The list at the left, the progress through it, and moving from one entry to another.

let queue = {id: "", rows: []}, queues = [];
let drawnRows = new Map(), drawnQueues = "", refreshes = 0, refreshTimer = 0;
const folds = new Map();  // which kinds of file the marker has opened, so that the next student's open too

const addressOf = (queueId, entry) => `#${new URLSearchParams(entry ? {queue: queueId, entry} : {queue: queueId})}`;
const inSection = () => queue.rows.filter((row) => !$("section").value || row.sections.includes($("section").value));
const placeOf = (entry) => entry?.split("/")[0];

function rowElement(row) {
  const state = row.state === "open" && queue.title && !row.score.startsWith("-") ? "plain" : row.state;
  const parts = [make("span", {}, row.label), make("span", {className: "points"}, row.score), row.detail && make("small", {}, row.detail)];
  return make("li", {}, make("a", {href: addressOf(queue.id, row.id), className: state, tabIndex: -1}, ...parts));
}

function drawRows() {
  const rows = inSection(), before = drawnRows;
  drawnRows = new Map(rows.map((row) => {
    const key = queue.id + JSON.stringify(row), old = before.get(row.id);
    return [row.id, old?.key === key ? old : {key, element: rowElement(row)}];
  }));
  const elements = [...drawnRows.values()].map((each) => each.element), present = [...$("rows").children];
  if (present.length !== elements.length) $("rows").replaceChildren(...elements);
  else if (present.every((each, at) => each === elements[at] || !elements[at].isConnected)) {
    present.forEach((each, at) => each === elements[at] || each.replaceWith(elements[at]));
  } else $("rows").replaceChildren(...elements);
  $("rows").querySelector("[aria-current]")?.removeAttribute("aria-current");
  drawnRows.get(panel?.id)?.element.firstChild.setAttribute("aria-current", "true");
  const done = rows.filter((row) => row.state === "done").length;
  $("progress").hidden = !rows.length || Boolean(queue.title);
  Object.assign($("progress").firstChild, {max: rows.length || 1, value: done});
  $("tally").textContent = done === rows.length ? `All ${done} marked` : `${done} of ${rows.length} marked`;
}

function drawChoices() {
  const sections = [...new Set(queue.rows.flatMap((row) => row.sections))].sort();
  const key = JSON.stringify([queues, queue.id, queue.title, sections]);
  if (key === drawnQueues) return;
  drawnQueues = key;
  const groups = [...Map.groupBy(queues, (each) => each.kind)].map(([label, members]) =>
    make("optgroup", {label}, ...members.map(({id, label, done, size}) => new Option(`${label} (${done}/${size})`, id))));
  const isListed = queues.some((each) => each.id === queue.id);
  $("queues").replaceChildren(...groups, ...(isListed ? [] : [new Option(queue.title ?? "Nothing left here", queue.id)]));
  $("queues").value = queue.id;
  const chosen = $("section").value;
  $("section").replaceChildren(new Option("All sections", ""), ...sections.map((name) => new Option(name, name)));
  $("section").value = sections.includes(chosen) ? chosen : "";
  $("section").hidden = sections.length < 2;
}

async function refresh(id = queue.id, {mayBeOvertaken = false} = {}) {
  const mine = ++refreshes, reply = await ask("overview", {queue: id});
  if (mayBeOvertaken && mine !== refreshes) return;
  if (id === "again" && id === queue.id) {  // what has been settled stays in sight until the list is left
    const now = new Map(reply.queue.rows.map((row) => [row.id, row]));
    const kept = queue.rows.map((row) => [row.id, {...row, state: "done", score: ""}]);
    reply.queue.rows = [...new Map([...kept, ...now]).values()];
  }
  refreshes++;
  ({queue, queues} = reply);
  $("files").textContent = reply.files.status;
  $("files").classList.toggle("failed", reply.files.hasProblem);
  drawChoices();
  drawRows();
}

function refreshSoon(delay = 150) {
  clearTimeout(refreshTimer);
  refreshTimer = setTimeout(async () => {
    refreshSoon(4000);
    if (!document.hidden) await refresh(queue.id, {mayBeOvertaken: true}).catch(() => {});  // saving says what is wrong
  }, delay);
}

function drawWork(html) {
  $("work").innerHTML = html;  // made by our templates, which escape all that a student wrote
  for (const fold of $("work").querySelectorAll(":scope > details[data-label]")) {
    const key = `${placeOf(panel.id)} ${fold.dataset.label}`;
    fold.open ||= Boolean(folds.get(key));
    fold.firstElementChild.onclick = () => { folds.set(key, !fold.open); };
  }
  $("work").querySelector(".checked details")?.setAttribute("open", "");
}

$("work").addEventListener("toggle", async ({target}) => {
  const {address, handIn} = target.dataset, contents = target.lastElementChild;
  if (!target.open || !address || contents.firstElementChild) return;
  await ask("document", {id: panel.id, address, hand_in: handIn}).then(
    ({html}) => { contents.innerHTML = html; }, ({message}) => { contents.textContent = message; });
}, true);

async function open(id) {
  const fields = [$("points"), $("comment")];
  for (const field of fields) field.readOnly = true;
  try {
    await requireSaved();
    const reply = await ask("entry", {id}), isNewTask = placeOf(id) !== placeOf(panel?.id);
    adopt(reply.panel);
    drawWork(reply.html);
    if (isNewTask) editItem(null);
  } finally {
    for (const field of fields) field.readOnly = false;
    if (panel) history.replaceState(null, "", addressOf(queue.id, panel.id));
  }
  if (document.activeElement === $("points")) $("points").select();
  $("work").scrollTop = 0;
  drawRows();
  drawnRows.get(panel.id)?.element.scrollIntoView({block: "nearest", inline: "center"});
  scrollTo(0, 0);
}

async function openFirst() {
  const rows = inSection(), first = rows.find((row) => row.state !== "done" && !queue.title) ?? rows[0];
  if (first) return open(first.id);
  adopt(null);
  const why = queue.title ? `${queue.title} has no graded work to mark. For a grade for a whole assignment, the class page has the row to paste.`
    : "Nothing waits here. For a dispute, find the student: press /.";
  $("work").replaceChildren(make("p", {className: "callout"}, why));
}

async function followAddress() {
  const asked = new URLSearchParams(location.hash.slice(1));
  if (panel) await requireSaved().catch((error) => {
    history.replaceState(null, "", addressOf(queue.id, panel.id));
    $("queues").value = queue.id;
    throw error;
  });
  if (asked.get("queue") !== queue.id) await refresh(asked.get("queue") ?? "");
  if (!queue.id && queues.length) {
    const waiting = queues.filter((each) => each.done < each.size && !/^(alike|slips):/.test(each.id));
    await refresh((waiting[0] ?? queues[0]).id);
  }
  refreshSoon(4000);
  await (asked.has("entry") ? open(asked.get("entry")) : openFirst());
}

function step(by) {
  const rows = inSection(), row = rows[rows.findIndex((each) => each.id === panel?.id) + by];
  return row && open(row.id);
}

async function onward() {
  if (queue.title) return step(1);
  await requireSaved();
  const rows = inSection(), at = rows.findIndex((row) => row.id === panel?.id);
  const row = [...rows.slice(at + 1), ...rows.slice(0, Math.max(at, 0))].find((each) => each.state !== "done");
  if (row) return open(row.id);
  await refresh();
  if (inSection().some((each) => each.state !== "done")) return;
  const next = queues.find((each) => each.done < each.size && each.id !== queue.id);
  const link = next && make("a", {href: addressOf(next.id)}, `Go on to ${next.label}.`);
  $("finished")?.remove();
  $("work").prepend(make("p", {id: "finished", className: "callout passed"}, "That was the last: everything in this list is marked. ", link));
  $("work").scrollTop = 0;
  link?.focus();
}

/** Show what another tab or a regrade has changed, before the marker builds on the old. */
async function catchUp() {
  if (!panel || isUnsaved()) return;
  const before = edits, reply = await ask("entry", {id: panel.id}).catch(() => null);
  if (!reply || edits !== before) return;
  const old = panel;
  if (JSON.stringify(reply.panel) === JSON.stringify(old)) return;
  typingIn = null;
  adopt(reply.panel);
  if (panel.work !== old.work) drawWork(reply.html);
  // The click or key that brought the marker back to this tab must not land on a mark that they have not seen.
  if (panel.version !== old.version) conflict = "This was changed elsewhere while you had it open.";
  drawPanel();
}

addEventListener("hashchange", () => act(followAddress));
addEventListener("focus", () => act(catchUp));
$("queues").onchange = ({target}) => { location.hash = addressOf(target.value); $("work").focus(); };
$("section").onchange = () => { $("work").focus(); act(async () => { drawRows(); await requireSaved(); await openFirst(); }); };
$("previous").onclick = () => act(() => step(-1));
$("next").onclick = () => act(() => step(1));
$("onward").onclick = () => act(onward);
