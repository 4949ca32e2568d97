// The points, the comment, and whatever must be settled first.

const base = () => (panel.countsUp ? 0 : panel.outOf);
const allowedPoints = () => `The points must be from ${panel.limits.map(shown).join(" up to ")}.`;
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
  if (panel.doubt) yield notice(panel.doubt, button(panel.students ? "Give it to all (S)" : "Let it stand (S)", letStand));
  if (panel.students === 0) yield notice("Each of these students has a mark of their own.");
  for (const {key, source, points, text} of panel.rivals) {
    const choose = (take) => () => change("choose", {rival: key, take});
    yield notice(`${source} has another mark: ${described(points, text)}`, button("Keep ours", choose(false)), button("Take theirs", choose(true)));
  }
}

function explanation(points) {
  if (!panel.isManual) {
    const scores = [panel.automatic[0], panel.automatic.at(-1)];
    const range = (added) => [...new Set(scores.map((score) => shown(Math.min(Math.max(score + added, 0), panel.outOf))))].join(" to ");
    return `The checks gave ${range(0)}` + (points ? `, so this makes ${range(points)}` : "") + ` of ${shown(panel.outOf)}.`;
  }
  if (points === null) return "Tick an item, or type the points (P).";
  const own = rounded(draft.start - base());
  if (!draft.items.length) return "";
  return `${shown(base())} to start, ${signed(itemsWorth(draft))} by the rubric` + (own ? `, ${signed(own)} by you.` : ".");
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
  $("points-label").textContent = panel.isManual ? "Points" : "Points to add" + (panel.students ? ` for ${counted(panel.students, "student")}` : "");
  const isTyped = document.activeElement === field && typingIn === field && undone.length;
  if (!field.ariaInvalid && !isTyped) field.value = points === null ? "" : panel.isManual ? shown(points) : signed(points);
  $("out-of").textContent = panel.isManual ? `/ ${shown(panel.outOf)}` : "";
  $("sum").textContent = field.ariaInvalid ? allowedPoints() : explanation(points);
  $("undo").disabled = !undone.length;
  if ($("comment").value !== draft.comment) $("comment").value = draft.comment;
  $("comment").placeholder = panel.students ? "Each of them reads this." : "The student reads this.";
  drawRubric();
}

function setPoints(points, field = null, items = draft.items) {
  if (points === null) edit({start: items.length ? base() : null}, field);
  else edit({start: rounded(points - itemsWorth({items})), items}, field);
}

function giveFull() {
  setPoints(panel.limits[1], null, tickedIn(draft).filter((item) => item.points >= 0).map((item) => item.id));
}

function giveZero() {
  setPoints(panel.limits[0], null, tickedIn(draft).filter((item) => item.points <= 0).map((item) => item.id));
}

const clearMark = () => edit({start: null, items: [], comment: ""});
const letStand = () => panel.doubt && edit({});

function undo() {
  if (!undone.length || conflict) return;
  edit(undone.pop());
  undone.pop();
  drawPanel();
}

$("points").oninput = ({target}) => {
  const typed = target.value.trim() ? parsed(target.value) : null;
  const points = panel.limits.find((limit) => typed && shown(limit) === shown(typed)) ?? typed;
  const isValid = points === null || (points >= panel.limits[0] && points <= panel.limits[1]);
  target.ariaInvalid = isValid ? null : "true";
  if (isValid) setPoints(points, target);
  else drawPanel();
};
$("points").onfocus = ({target}) => target.select();
$("points").onblur = () => { typingIn = null; drawPanel(); };
$("comment").oninput = ({target}) => edit({comment: target.value}, target);
for (const [id, action] of Object.entries({full: giveFull, zero: giveZero, clear: clearMark, undo})) {
  $(id).onclick = () => act(action);
}
