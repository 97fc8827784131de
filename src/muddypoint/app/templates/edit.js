// Correct the page in place: send what was chosen, and swap in the page that comes back.
const dialog = byId("ask");
const form = dialog.querySelector("form");
const shown = (bullet) => JSON.parse(bullet.dataset.bullet);
const NEW_BULLET = { label: "" };
let request, places;
let busy = false;

// A key for a fold or a button that stays the same when ranks or the lectures' order change.
function identity(node) {
  const group = node.closest(".prompt")?.dataset.group;
  const name = node.closest("details, .bullet")?.querySelector(".phrase, .name")?.textContent ?? node.id;
  return [group, name, node.matches("details") || node.ariaLabel].join("\n");
}

function addTools() {
  for (const bullet of document.querySelectorAll(".bullet")) {
    const names = bullet.parentElement.children.length > 1 ? ["Rename", "Merge", "Hide"] : ["Rename", "Hide"];
    const buttons = names.map((name) => element("button", { className: "link", name, ariaLabel: `${name} ${shown(bullet)[1]}` }, name));
    bullet.append(element("p", { className: "tools" }, ...buttons));
  }
}

function swap(html, origin) {
  const next = new DOMParser().parseFromString(html, "text/html");
  const open = new Set([...document.querySelectorAll("main details[open]")].map(identity));
  const [focus, group, y] = [identity(origin), origin.closest(".prompt")?.dataset.group, scrollY];
  const top = origin.closest(".prompt, #corrections")?.getBoundingClientRect().top;
  for (const id of ["main", "decks"]) byId(id).replaceChildren(...next.getElementById(id).children);
  lastQuery = "";
  byId("main").classList.remove("searching");
  box.value = "";
  addTools();
  for (const details of document.querySelectorAll("main details")) details.open = open.has(identity(details));
  scrollChart();
  const prompt = [...document.querySelectorAll(".prompt")].find((one) => one.dataset.group === group);
  const section = prompt ?? byId("corrections");
  // Keep the section where it was on the screen, although those above it may have changed height.
  scrollTo(0, top === undefined ? y : scrollY + section.getBoundingClientRect().top - top);
  const buttons = [...section.querySelectorAll("button:enabled")];
  const same = buttons.find((button) => identity(button) === focus);
  (same ?? prompt?.querySelector("summary") ?? buttons[0]).focus({ preventScroll: true });
}

// Show a change before the store has it, which in a large course takes a while. Returns a function that reverts it.
function showAtOnce({ kind, label }, origin) {
  const phrase = origin.closest(".bullet")?.querySelector(".phrase");
  const leaving = kind === "rename" ? null : origin.closest("li");
  const before = phrase?.textContent;
  if (kind === "rename") phrase.textContent = label;
  leaving?.classList.add("leaving");
  return () => {
    if (phrase) phrase.textContent = before;
    leaving?.classList.remove("leaving");
  };
}

async function send(correction, origin) {
  const body = JSON.stringify({ ...correction, entries: Number(byId("corrections").dataset.entries) });
  const takeBack = showAtOnce(correction, origin);
  dialog.close();
  say("");
  // A second click would name bullets by ranks that are about to change.
  busy = true;
  document.body.ariaBusy = "true";
  try {
    swap(await post(location.pathname, { body, headers: { "Content-Type": "application/json" } }), origin);
    say(correction.kind === "undo" ? "Undone." : "Saved.", { undo: correction.kind !== "undo" });
  } catch (error) {
    takeBack();
    say(`Not saved. ${error.message}`);
  } finally {
    busy = false;
    document.body.ariaBusy = null;
  }
}

function showFields() {
  const place = places[new FormData(form).get("place")];
  const wanted = { label: request.kind === "rename" || place?.[1] === NEW_BULLET, stance: request.kind === "rename" };
  for (const [name, on] of Object.entries(wanted)) form.elements[name].disabled = form.elements[name].parentElement.hidden = !on;
}

// `choices` pair a title with what it adds to the request.
function ask(title, about, start, choices, origin) {
  [request, places] = [start, choices];
  form.reset();
  byId("ask-title").textContent = title;
  byId("ask-about").textContent = about;
  form.querySelector("fieldset").hidden = !choices.length;
  byId("ask-places").replaceChildren(...choices.map(([text], value) => (
    element("label", {}, element("input", { type: "radio", name: "place", value, required: true }), element("bdi", {}, text))
  )));
  form.elements.label.value = start.kind === "rename" ? start.bullet[1] : "";
  form.onsubmit = (event) => {
    event.preventDefault();
    const { place, label, stance } = Object.fromEntries(new FormData(form));
    send({ ...request, ...places[place]?.[1], label, stance: stance || undefined }, origin);
  };
  showFields();
  dialog.showModal();
  if (start.kind === "rename") form.elements.label.select();
}

function useTool(button) {
  const [lecture, prompt] = JSON.parse(button.closest(".prompt").dataset.group);
  const bullet = button.closest(".bullet");
  const start = { kind: button.name.toLowerCase(), lecture, prompt, bullet: bullet && shown(bullet) };
  const others = [...button.closest(".prompt").querySelectorAll(".bullet")].filter((one) => one !== bullet);
  const bullets = others.map((one) => [shown(one)[1], { into: shown(one) }]);
  if (start.kind === "hide") return send(start, button);
  if (start.kind === "rename") return ask("Rename this bullet", start.bullet[1], start, [], button);
  if (start.kind === "merge") return ask("Merge this bullet into", start.bullet[1], start, bullets, button);
  const answer = button.parentElement;
  const from = answer.closest("details").id;
  const choices = [...bullets, ["A new bullet", NEW_BULLET]];
  if (!from.endsWith("-other")) choices.push(["No bullet", {}]);
  if (!from.endsWith("-nothing")) choices.push(["Nothing to raise", { nothing: true }]);
  const title = answer.dataset.times ? `Move these ${answer.dataset.times} identical answers to` : "Move this answer to";
  ask(title, answer.textContent, { ...start, answer: answer.dataset.key }, choices, button);
}

document.addEventListener("toggle", ({ target }) => {
  if (!target.open || !target.matches(".prompt details")) return;
  for (const answer of target.querySelectorAll("li:not(:has(button))")) {
    answer.prepend(element("button", { className: "link", name: "Move", ariaLabel: "Move this answer" }));
  }
}, true);
document.addEventListener("click", ({ target }) => {
  if (busy) return;
  if (target.matches(".prompt button")) useTool(target);
  else if (target.matches("[data-request]")) send(JSON.parse(target.dataset.request), target);
  else if (target.matches("[data-undo]")) send({ kind: "undo", entry: byId("corrections").dataset.entries - 1 }, target);
  else if (target.matches("dialog [type=button]")) dialog.close();
});
document.addEventListener("submit", (event) => {
  if (event.target.id !== "glossary") return;
  event.preventDefault();
  if (!busy) send({ kind: "glossary", terms: event.target.elements.terms.value.split(/[,;=，、]/) }, event.target.elements.terms);
});
form.addEventListener("change", showFields);
addTools();
