// The mark in hand, and getting it to the disk. The page stays on an entry until that has worked.

let panel = null;  // as the server last gave it
let draft = null;  // the marking on the screen
let undone = [];
let edits = 0, savedEdits = 0;
let saving = null, saveTimer = 0;
let conflict = "", complaint = "";

const isUnsaved = () => edits !== savedEdits;
const tickedIn = (marking) => panel.rubric.filter((item) => marking.items.includes(item.id));
const itemsWorth = (marking) => tickedIn(marking).reduce((sum, item) => sum + item.points, 0);

const base = () => (panel.countsUp ? 0 : panel.outOf);
const byRubric = (marking) => rounded(Math.min(Math.max(base() + itemsWorth(marking), 0), panel.outOf));
const pointsOf = (marking) => marking.score ?? (tickedIn(marking).length ? byRubric(marking) : null);

function adopt(given) {
  if (given?.id !== panel?.id) undone = [];
  [panel, draft, savedEdits, conflict, complaint] = [given, given?.marking, edits, "", ""];
  drawPanel();
}

function complain(text) {
  complaint = text;
  drawPanel();
}

let typingIn = null;

/** `field` is where it is being typed: that is saved at the first pause, and undone as a whole. */
function edit(changes, field = null) {
  if (!panel || conflict || panel.students === 0) return;
  if (!field || field !== typingIn || !undone.length) undone.push(draft);
  typingIn = field;
  draft = {...draft, ...changes};
  edits++;
  complaint = "";
  if (field !== $("points")) $("points").ariaInvalid = null;
  drawPanel();
  clearTimeout(saveTimer);
  saveTimer = setTimeout(save, field ? 300 : 0);
}

function save() {
  saving ??= saveAll().finally(() => { saving = null; });
  return saving;
}

async function saveAll() {
  clearTimeout(saveTimer);
  try {
    while (isUnsaved() && !conflict) {
      const sent = edits;
      const marking = {...draft, items: tickedIn(draft).map((item) => item.id)};
      const reply = await send("mark", {entry: panel.id, seen: panel.version, marking, score: pointsOf(draft)});
      const hasNewWork = reply.panel.work !== panel.work;
      [panel, conflict, complaint] = [reply.panel, reply.conflict, ""];
      if (!conflict) savedEdits = sent;
      refreshes++;  // a list that is on its way is from before this mark
      for (const row of queue.rows) if (row.id === panel.id) row.state = panel.state;
      if (hasNewWork) drawWork((await ask("entry", {id: panel.id})).html);
      refreshSoon();
    }
  } catch (error) {
    complaint = error.message;
    if (!(error instanceof Refusal)) saveTimer = setTimeout(save, 1000);
  }
  drawPanel();
}

async function requireSaved() {
  await save();
  if (isUnsaved()) await save();
  if (isUnsaved()) throw new Error(conflict ? "Choose one of the two first." : complaint);
  if ($("points").ariaInvalid) throw new Error(allowedPoints());
}

/** A change other than of the mark in hand. Returns whether it was made. */
async function change(name, fields) {
  await requireSaved();
  const reply = await send(name, {entry: panel.id, seen: panel.version, ...fields});
  // Another tab's mark is taken over only with what is on the screen, and with the work that it is for.
  if (reply.panel.work !== panel.work) await open(panel.id);
  else if (!isUnsaved()) adopt(reply.panel);
  complain(reply.conflict);
  refreshSoon();
  return !reply.conflict;
}

addEventListener("beforeunload", (event) => {
  if (!isUnsaved()) return;
  save();
  event.preventDefault();
});
