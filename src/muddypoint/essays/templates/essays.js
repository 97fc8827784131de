const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const byId = id => document.getElementById(id);
const sheetOf = row => byId(row.id.replace("row", "sheet"));
const list = byId("list"), search = byId("search"), filter = byId("filter");
const rows = list ? all("tbody tr", list) : [];

function isChosen(row) {
  const [kind, value] = filter.value.split(" ");
  if (kind === "used" || kind === "missed") return row.dataset.used.split(" ").includes(value) === (kind === "used");
  return !kind || row.dataset[kind] === value;
}

function essayOf(row) {
  const pieces = [...sheetOf(row)?.querySelector(".prose").childNodes ?? []];
  return pieces.filter(piece => piece.className !== "label").map(piece => piece.textContent).join("");
}

function applyFilters() {
  const wanted = search.value.trim().toLowerCase();
  const nameHas = row => row.cells[0].textContent.toLowerCase().includes(wanted);
  // A search for student 4 should not also find student 14, or every essay with a 4 in it.
  const exact = new Set(rows.filter(row => row.querySelector("bdi").textContent.toLowerCase() === wanted));
  const essayHas = row => essayOf(row).toLowerCase().includes(wanted);
  for (const row of rows) {
    const isFound = !wanted || (exact.size ? exact.has(row) : nameHas(row) || essayHas(row));
    row.hidden = !(isFound && isChosen(row));
    sheetOf(row)?.classList.toggle("unlisted", row.hidden);
  }
  byId("shown").textContent = `${rows.filter(row => !row.hidden).length} of ${rows.length} shown`;
}

function sortBy(header) {
  const direction = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  all("th[aria-sort]").forEach(other => other.removeAttribute("aria-sort"));
  header.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
  const value = row => row.cells[header.cellIndex].dataset.value ?? row.cells[header.cellIndex].textContent;
  const { compare } = new Intl.Collator(undefined, { numeric: true });
  // Sheets follow the list, so that they print and page in its order.
  for (const row of rows.sort((first, second) => direction * compare(value(first), value(second)))) {
    list.tBodies[0].append(row);
    if (sheetOf(row)) byId("main").append(sheetOf(row));
  }
}

function neighbour(button) {
  const sheets = all(".sheet:not(.unlisted), .sheet:target");
  return sheets[sheets.indexOf(button.closest(".sheet")) + Number(button.dataset.step)];
}

function showPlace() {
  const target = byId(location.hash.slice(1));
  if (target?.matches(".sheet")) {
    all("[data-step]", target).forEach(button => button.disabled = !neighbour(button));
    target.focus();
  }
  if (target?.matches("tr")) target.querySelector("a").focus();
  if (target?.id === "source") target.querySelector("details").open = true;
}

document.addEventListener("click", event => {
  const button = event.target.closest("button");
  if (!button) return;
  if (button.closest("thead")) sortBy(button.parentElement);
  if (button.dataset.step) location.hash = neighbour(button).id;
  if (button.dataset.show) {
    search.value = "";
    filter.value = button.dataset.show;
    applyFilters();
    byId("students").scrollIntoView();
    filter.focus();
  }
  if (button.dataset.print) {
    document.body.dataset.printing = button.dataset.print;
    print();
  }
});
addEventListener("afterprint", () => delete document.body.dataset.printing);
addEventListener("hashchange", showPlace);

all("button[hidden], #controls").forEach(control => control.hidden = false);
if (list) {
  // Staying on this address keeps the filters, also when it does not end in index.html.
  all("a.back").forEach(link => link.href = link.hash);
  byId("controls").addEventListener("input", applyFilters);
  applyFilters();
}
showPlace();
