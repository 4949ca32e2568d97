"use strict";
const body = document.querySelector("tbody");
const [search, section, show, shown] = ["search", "section", "show", "shown"].map((id) => document.getElementById(id));
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const rows = [...body.rows].map((element) => ({
  element,
  name: folded(element.cells[0].textContent),
  tags: element.dataset.tags.split(" "),
}));

function filter() {
  const words = folded(search.value).split(/\s+/);
  let count = 0;
  for (const { element, name, tags } of rows) {
    const matches =
      words.every((word) => name.includes(word)) &&
      (!section?.value || element.dataset.section === section.value) &&
      (!show.value || tags.includes(show.value));
    element.hidden = !matches;
    count += matches;
  }
  shown.value = `${count} of ${rows.length}`;
}

function sortBy(header) {
  const sign = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  document.querySelector("[aria-sort]").removeAttribute("aria-sort");
  header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const numeric = header.classList.contains("num");
  const compare = numeric ? (a, b) => a - b : new Intl.Collator(undefined, { numeric: true }).compare;
  const keyed = rows.map(({ element }) => {
    const text = element.cells[header.cellIndex].textContent;
    const key = numeric ? parseFloat(text) : text;
    return { element, key, absent: key === "" || Number.isNaN(key) };
  });
  // No grade is not a low grade: such rows go last in either direction.
  keyed.sort((a, b) => a.absent - b.absent || (a.absent ? 0 : sign * compare(a.key, b.key)));
  body.replaceChildren();
  body.append(...keyed.map(({ element }) => element));
}

for (const button of document.querySelectorAll("th button")) {
  button.addEventListener("click", () => sortBy(button.parentElement));
}
document.querySelector(".filters").addEventListener("input", filter);
// Coming back from a report, the browser refills the controls.
addEventListener("pageshow", filter);
