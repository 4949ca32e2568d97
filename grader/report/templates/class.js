"use strict";
const table = document.querySelector("table");
const body = table.tBodies[0];
const headers = [...table.tHead.rows[0].cells];
const controls = [...document.querySelectorAll(".filters input, .filters select")];
const [search, section, show, task, shown] = ["search", "section", "show", "task", "shown"].map((id) => document.getElementById(id));
const TASK_COLUMN = 1;
// Without accents, case or apostrophes, which people type in several ways.
const folded = (text) => text.replace(/['`\u00b4\u2018\u2019\u02bb\u02bc]/g, "").normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const rows = [...body.rows].map((element) => ({
  element,
  name: folded(`${element.cells[0].textContent} ${element.dataset.ids}`),
  sections: element.dataset.sections.split(" "),
  tags: element.dataset.tags.split(" "),
}));
let order = { column: 0, sign: 1 };

function filter() {
  const words = folded(search.value).split(/\s+/);
  let count = 0;
  for (const { element, name, sections, tags } of rows) {
    const matches =
      words.every((word) => name.includes(word)) &&
      (!section?.value || sections.includes(section.value)) &&
      (!show.value || tags.includes(show.value));
    element.hidden = !matches;
    count += matches;
  }
  shown.value = `${count} of ${rows.length}`;
}

function showTask() {
  table.classList.toggle("by-task", task.value !== "");
  headers[TASK_COLUMN].firstChild.textContent = task.selectedOptions[0].text;
  for (const { element } of task.value ? rows : []) {
    element.cells[TASK_COLUMN].textContent = element.dataset.scores.split(",")[task.value];
  }
}

function sortBy(column, sign) {
  order = { column, sign };
  document.querySelector("[aria-sort]").removeAttribute("aria-sort");
  headers[column].setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const numeric = headers[column].classList.contains("num");
  const compare = numeric ? (a, b) => a - b : new Intl.Collator(undefined, { numeric: true }).compare;
  const keyed = rows.map(({ element }) => {
    const text = element.cells[column].textContent;
    const key = numeric ? parseFloat(text) : text;
    return { element, key, absent: key === "" || Number.isNaN(key) };
  });
  // No grade is not a low grade: such rows go last in either direction.
  keyed.sort((a, b) => a.absent - b.absent || (a.absent ? 0 : sign * compare(a.key, b.key)));
  body.replaceChildren();
  body.append(...keyed.map(({ element }) => element));
}

// The view is kept for as long as the tab is open, so that any way back from a report returns to it.
function remember() {
  const values = Object.fromEntries(controls.map(({ id, value }) => [id, value]));
  sessionStorage[location.pathname] = JSON.stringify({ order, values });
}

function restore() {
  const { order: saved, values } = JSON.parse(sessionStorage[location.pathname] ?? "{}");
  for (const control of values ? controls : []) {
    control.value = values[control.id] ?? "";
    if (control.selectedIndex < 0) control.value = ""; // the page has been written again since
  }
  showTask();
  if (headers[saved?.column]) sortBy(saved.column, saved.sign);
  filter();
}

for (const button of document.querySelectorAll("th button")) {
  const column = button.parentElement.cellIndex;
  button.addEventListener("click", () => {
    sortBy(column, column === order.column ? -order.sign : 1);
    remember();
  });
}
document.querySelector(".filters").addEventListener("input", ({ target }) => {
  if (target === task) {
    showTask();
    sortBy(task.value ? TASK_COLUMN : 0, 1);
  }
  filter();
  remember();
});
// A link to a student's row must find it shown.
addEventListener("hashchange", () => {
  const row = document.getElementById(location.hash.slice(1));
  if (row?.hidden) {
    for (const control of [search, section, show]) if (control) control.value = "";
    filter();
    row.scrollIntoView();
  }
  remember();
});
addEventListener("pageshow", restore);
