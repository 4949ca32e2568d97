// Finding a student, hiding names, and the sheet of marks.

let everyone = [];
const folded = (text) => text.normalize("NFKD").replace(/[\p{M}'\u2019]/gu, "").toLowerCase();

function drawFound() {
  const words = folded($("search").value).split(/\s+/);
  const found = everyone.filter((each) => words.every((word) => each.text.includes(word))).slice(0, 12);
  $("found").replaceChildren(...found.map(({id, label, detail}) =>
    make("a", {href: addressOf(id), onclick: () => $("finder").close()}, label, make("small", {}, detail))));
}

function find() {
  [$("search").value, everyone] = ["", []];
  drawFound();
  $("finder").showModal();
  act(async () => {
    everyone = (await ask("students")).map((each) => ({...each, text: folded(`${each.label} ${each.detail}`)}));
    drawFound();
  });
}

async function download(query) {
  await requireSaved();
  $("sheets").close();
  const href = URL.createObjectURL(await (await request("export", query)).blob());
  make("a", {href, download: `marks${query.place ? `-${query.place}` : ""}.csv`}).click();
}

async function takeIn(file) {
  await requireSaved();
  const {lines} = await ask("take_in", {name: file.name}, file).catch((error) => ({lines: [error.message]}));
  Object.assign($("imported"), {hidden: false, textContent: lines.join("\n")});
  $("import").value = "";
  await refresh();
  await catchUp();
}

$("find").onclick = find;
$("search").oninput = drawFound;
$("finder").onkeydown = (event) => {
  const stops = [$("search"), ...$("found").children], by = {ArrowDown: 1, ArrowUp: -1}[event.key];
  if (by) stops[stops.indexOf(event.target) + by]?.focus();
  else if (event.key === "Enter" && event.target === $("search")) act(() => $("found").firstChild?.click());
  else if (event.key === "Escape") $("finder").close();
  else return;
  event.preventDefault();
  event.stopPropagation();
};
$("help").onclick = () => $("keys").showModal();
$("exchange").onclick = () => { $("export-task").disabled = !panel; $("sheets").showModal(); };
$("export-all").onclick = () => act(() => download({}));
$("export-task").onclick = () => act(() => download({place: placeOf(panel.id)}));
$("import").onchange = ({target: {files: [file]}}) => file && act(() => takeIn(file));
for (const dialog of document.querySelectorAll("dialog")) dialog.onclose = () => $("work").focus({preventScroll: true});

$("hide").checked ||= localStorage.hide === "true";
$("hide").onchange = () => act(async () => {
  localStorage.hide = $("hide").checked;
  queue.rows = [];
  await refresh();
  if (panel) await open(panel.id);
});
