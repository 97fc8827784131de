// The browser keeps a dropped file, and sends it again with each change. Nothing is saved before "Summarize".
const reading = document.getElementById("reading");
const paste = document.getElementById("paste");
const picker = document.getElementById("file");
let file;
let latestRead = 0;

function body(fields, choices) {
  const form = new FormData();
  for (const [name, value] of Object.entries(fields)) form.append(name, value);
  form.append("choices", JSON.stringify(choices));
  return { body: form };
}

function choicesMade() {
  const changed = [...reading.querySelectorAll("select")].filter((select) => select.value);
  const roles = Object.fromEntries(changed.map((select) => [JSON.parse(select.dataset.column), select.value]));
  return { ...Object.fromEntries(new FormData(reading)), roles };
}

async function read(choices, isNew) {
  const turn = ++latestRead;
  try {
    const html = await post("read", body({ file }, choices));
    if (turn !== latestRead) return;
    const controls = () => [...reading.elements];
    const focused = controls().indexOf(document.activeElement);
    const typed = document.activeElement.value;
    reading.innerHTML = html;
    reading.hidden = false;
    const next = isNew ? reading.querySelector("h2") : controls()[focused];
    next?.focus();
    if (next?.matches("input")) next.value = typed;
  } catch (error) {
    say(error.message);
  }
}

function take(chosen, choices = { course: reading.dataset.course }) {
  if (chosen) (file = chosen), read(choices, true);
}

async function add(form, fields, choices) {
  latestRead++;
  const button = form.querySelector(".main");
  button.disabled = true;
  try {
    const { page, notes } = JSON.parse(await post("add", body(fields, choices)));
    sessionStorage.notes = notes.join("\n");
    location.assign(page);
  } catch (error) {
    form.querySelector(".problem").textContent = error.message;
    form.querySelector(".problem").scrollIntoView({ block: "center" });
  } finally {
    button.disabled = false;
  }
}

document.getElementById("choose").addEventListener("click", () => picker.click());
picker.addEventListener("change", () => (take(picker.files[0]), (picker.value = "")));
for (const name of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(name, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dragging", name === "dragover");
    if (name !== "drop") return;
    if (event.dataTransfer.files.length > 1) say("Drop one file at a time, so that you can check how each is read.");
    else take(event.dataTransfer.files[0]);
  });
}
// Redrawing the form under a button that is being pressed would swallow the click.
reading.addEventListener("change", () => setTimeout(() => reading.matches(":has(button:active)") || read(choicesMade())));
reading.addEventListener("reset", () => (latestRead++, (reading.hidden = true)));
reading.addEventListener("submit", (event) => (event.preventDefault(), add(reading, { file }, choicesMade())));
paste.addEventListener("submit", (event) => {
  event.preventDefault();
  const { course, lecture, question, answers } = Object.fromEntries(new FormData(paste));
  // Columns copied from a spreadsheet are a table, whose roles the user should see first.
  const lines = answers.trim().split("\n");
  const isTable = lines.filter((line) => line.trim().includes("\t")).length > lines.length / 2;
  if (isTable) take(new File([answers], `pasted ${Date.now()}.tsv`), { course, lecture });
  else add(paste, { question, answers }, { course, lecture });
});
