// The points, the comment, and whatever must be settled first.

const allowedPoints = () => `The points must be from 0 up to ${shown(panel.outOf)}.`;
const button = (label, action) => make("button", {onclick: () => act(action)}, label);

function notice(text, ...buttons) {
  const choices = buttons.length && make("p", {className: "buttons"}, ...buttons);
  return make("div", {className: "callout", role: "alert"}, text, choices);
}

function described(points, ...lines) {
  return [points === null ? "no points" : counted(+points.toFixed(2), "point"), ...lines].filter(Boolean).join("\n");
}

function* notices() {
  if (complaint) {
    const discard = isUnsaved() && !conflict && button("Discard my change", () => adopt(panel));
    const element = notice(complaint, ...[discard].filter(Boolean));
    element.classList.add("failed");
    yield element;
  }
  if (!panel) return;
  if (conflict && !isUnsaved()) {
    yield notice(conflict, button("Go on", () => adopt(panel)));
    return;
  }
  if (conflict) {
    const [theirs, mine] = [panel.marking, draft].map((marking) =>
      described(pointsOf(marking), ...tickedIn(marking).map((item) => item.text), marking.comment));
    yield notice(
      `${conflict}\n\nSaved: ${theirs}\n\nYours: ${mine}`,
      button("Keep the saved one", () => adopt(panel)),
      button("Use mine", () => { conflict = complaint = ""; return save(); }),
    );
    return;
  }
  if (panel.doubt) yield notice(panel.doubt, button("Let it stand (S)", letStand));
  if (panel.students === 0) yield notice("Each of these students has a score of their own.");
  if (panel.slipCredit !== null && pointsOf(draft) === null && panel.groupScore === null) {
    const all = uncredited().length > 1 && button(`Credit all ${uncredited().length} (A)`, creditAll);
    yield notice("A small change makes this pass, but its answers earn no credit.", button(`Give it ${shown(panel.slipCredit)} (N)`, creditSlip), ...[all].filter(Boolean));
  }
  for (const {key, source, points, text} of panel.conflicts) {
    const choose = (take) => () => change("choose", {theirs: key, take});
    yield notice(`${source} has another mark: ${described(points, text)}`, button("Keep ours", choose(false)), button("Take theirs", choose(true)));
  }
}

function explanation(points) {
  if (!panel.isManual) {
    const [least, most] = [panel.automatic[0], panel.automatic.at(-1)];
    const checks = `The checks gave ${shown(least)}${most > least ? ` to ${shown(most)}` : ""}.`;
    if (points === null && panel.groupScore !== null) return `${checks} The score is ${shown(panel.groupScore)}, as for all who failed alike.`;
    if (panel.students && points !== null && points >= least && points < most) return `${checks} Those with more keep it.`;
    return checks;
  }
  if (points === null) return "Tick an item, or type the points (P).";
  if (!draft.items.length) return "";
  if (points !== byRubric(draft)) return `As you set it. The rubric would give ${shown(byRubric(draft))}.`;
  return `${shown(base())} to start, ${signed(itemsWorth(draft))} by the rubric.`;
}

let drawnNotices = "";

function drawPanel() {
  const fresh = [...notices()], text = panel?.id + fresh.map((each) => each.textContent).join();
  if (text !== drawnNotices) (panel || !complaint ? $("notices") : $("work")).replaceChildren(...fresh);
  if (text !== drawnNotices && (conflict || complaint)) $("notices").scrollIntoView({block: "nearest"});
  drawnNotices = text;
  const isLost = isUnsaved() && (conflict || complaint);
  $("saved").textContent = isLost ? "Not saved" : isUnsaved() ? "Saving\u2026" : "\u2713 Saved";
  $("saved").className = isLost ? "lost" : isUnsaved() ? "waiting" : "";
  $("panel").hidden = !panel;
  if (!panel) return;
  const points = pointsOf(draft), field = $("points");
  $("controls").disabled = Boolean(conflict) || panel.students === 0;
  $("points-label").textContent = panel.students ? `Score for ${counted(panel.students, "student")}` : "Score";
  const isTyped = document.activeElement === field && typingIn === field && undone.length;
  if (!field.ariaInvalid && !isTyped) field.value = points === null ? "" : shown(points);
  const standing = panel.groupScore ?? (panel.isManual || panel.automatic.length > 1 ? null : panel.automatic[0]);
  field.placeholder = standing === null ? "\u2013" : shown(standing);
  $("out-of").textContent = `/ ${shown(panel.outOf)}`;
  $("sum").textContent = field.ariaInvalid ? allowedPoints() : explanation(points);
  $("undo").disabled = !undone.length;
  if ($("comment").value !== draft.comment) $("comment").value = draft.comment;
  $("comment").placeholder = panel.students ? "Each of them reads this." : "The student reads this.";
  drawRubric();
}

function giveFull() {
  edit({score: panel.outOf, items: tickedIn(draft).filter((item) => item.points >= 0).map((item) => item.id)});
}

function giveZero() {
  edit({score: 0, items: tickedIn(draft).filter((item) => item.points <= 0).map((item) => item.id)});
}

const uncredited = () => (queue.id.startsWith("slips:") ? inSection().filter((row) => row.state === "open") : []);

function creditSlip() {
  if (panel.slipCredit === null) return;
  edit({score: panel.slipCredit});
  return onward();
}

async function creditAll() {
  const entries = uncredited().map((row) => row.id);
  if (!entries.length || !confirm(`Credit all ${entries.length} that have no mark yet?`)) return;
  await change("credit", {entries});
  await refresh();
}

const clearMark = () => edit({score: null, items: [], comment: ""});
const letStand = () => panel.doubt && edit({});

function undo() {
  if (!undone.length || conflict) return;
  edit(undone.pop());
  undone.pop();
  drawPanel();
}

$("points").oninput = ({target}) => {
  const typed = target.value.trim() ? parsed(target.value) : null;
  const score = typed && shown(typed) === shown(panel.outOf) ? panel.outOf : typed;
  const isValid = score === null || (score >= 0 && score <= panel.outOf);
  target.ariaInvalid = isValid ? null : "true";
  if (isValid) edit({score}, target);
  else if (typingIn === target && undone.length) edit(undone.at(-1), target);  // the 1 of a 10 is no mark
  else drawPanel();
};
$("points").onfocus = ({target}) => target.select();
$("points").onblur = () => { typingIn = null; drawPanel(); };
$("comment").oninput = ({target}) => edit({comment: target.value}, target);
for (const [id, action] of Object.entries({full: giveFull, zero: giveZero, clear: clearMark, undo})) {
  $(id).onclick = () => act(action);
}
