// The page is whole without this script. It adds search, opens what a link points to, and keeps the
// reader's place for Esc and Back.
const box = byId("search");
const searching = () => byId("main").classList.contains("searching");
const presenting = () => document.querySelector(".deck:target");
const placesLeft = new Map();
let lastFocus = document.body;
let beforeSearch;
let lastQuery = "";

const here = () => ({ y: scrollY, focus: lastFocus });

function returnTo({ y, focus }, refocus = true) {
  scrollTo(0, y);
  if (!refocus) return;
  box.blur();
  focus.focus({ preventScroll: true });
}

// Results are only hidden, so that Back finds them as they were.
function showResults(query) {
  byId("main").classList.toggle("searching", query !== "");
  byId("results").hidden = byId("found").hidden = !query;
  if (query && query !== lastQuery) search((lastQuery = query));
}

function endSearch(refocus) {
  box.value = "";
  if (!searching()) return;
  showResults("");
  returnTo(beforeSearch, refocus);
}

function reveal(target) {
  box.value = "";
  showResults("");
  if (target.matches(".deck")) {
    // Leaving the slides must not put these on the projector.
    byId("flagged")?.removeAttribute("open");
    return requestAnimationFrame(() => target.focus());
  }
  for (let open = target.closest("details"); open; open = open.parentElement.closest("details")) open.open = true;
  target.scrollIntoView();
  if (target.matches("details")) requestAnimationFrame(() => target.querySelector("summary").focus());
}

function revealAddress() {
  const target = byId(location.hash.slice(1));
  if (target) reveal(target);
}

// On a narrow screen, start the chart at the latest lecture.
function scrollChart() {
  for (const scroller of document.querySelectorAll("#semester > div .scroller")) scroller.scrollLeft = scroller.scrollWidth;
}

box.hidden = false;
box.addEventListener("input", (event) => {
  // Deleting the last letter keeps the focus in the box, and its × does not.
  if (!box.value) return endSearch(!event.inputType);
  if (!searching()) beforeSearch = here();
  showResults(box.value.trim() || (searching() ? lastQuery : ""));
  if (searching()) scrollTo(0, 0);
});
document.addEventListener("focusin", ({ target }) => {
  if (target !== box) lastFocus = target;
});
document.addEventListener("keydown", (event) => {
  if (document.querySelector("dialog[open]") || event.ctrlKey || event.metaKey || event.altKey) return;
  const deck = presenting();
  const step = { ArrowRight: 1, ArrowDown: 1, PageDown: 1, ArrowLeft: -1, ArrowUp: -1, PageUp: -1 }[event.key];
  if (deck && step) deck.scrollBy(0, step * deck.clientHeight);
  else if (deck && event.key === "Escape") deck.querySelector(".leave").click();
  else if (event.key === "Escape") endSearch(true);
  else if (event.key === "/" && !event.target.matches("input, textarea")) box.focus();
  else return;
  event.preventDefault();
});
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']:not(.skip)");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (link.matches(".leave") && history.state?.followed) return history.back();
  const key = Math.random();
  placesLeft.set(key, { y: scrollY, focus: link, query: searching() ? box.value : "", beforeSearch });
  history.replaceState({ ...history.state, key }, "");
  history.scrollRestoration = "manual";
  // Only setting the address changes :target, and only a new address makes an entry to come back from.
  if (location.hash === link.hash) history.pushState(null, "");
  else location.hash = link.hash;
  history.replaceState({ followed: true }, "");
  history.scrollRestoration = "auto";
  revealAddress();
});
addEventListener("popstate", ({ state }) => {
  const place = placesLeft.get(state?.key);
  if (!place) return revealAddress();
  ({ beforeSearch } = place);
  box.value = place.query;
  showResults(place.query.trim());
  // A slide is still the target while this event is handled.
  requestAnimationFrame(() => returnTo(place));
});
revealAddress();
scrollChart();
