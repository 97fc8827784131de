// List the answers that match a query. Those under "Read these yourself" are never searched.
const PAGE_OF_ANSWERS = 200;
const byId = (id) => document.getElementById(id);
const placesOf = new WeakMap();

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// A place is a bullet, or a prompt's answers that are in none.
function readPlaces(prompt) {
  const lecture = prompt.closest(".lecture").querySelector(".name").textContent;
  const places = [...prompt.querySelectorAll("details")].map((details) => {
    const phrase = details.querySelector(".phrase").textContent;
    return {
      id: details.id,
      title: `${lecture} · ${phrase}`,
      prompt: prompt.querySelector("h3").textContent,
      label: details.matches(".rest") ? "" : fold(phrase),
      answers: [...details.querySelectorAll("li")].map(({ textContent: text, dataset }) => (
        { text, folded: fold(text), times: Number(dataset.times || 1) }
      )),
    };
  });
  placesOf.set(prompt, places);
  return places;
}

// An answer matches by its own words or by its bullet's, and is listed once although it may be in several.
function matchesIn(prompt, patterns) {
  const places = placesOf.get(prompt) ?? readPlaces(prompt);
  const named = places.filter((place) => holdsAll(patterns, place.label));
  const seen = new Set();
  return [...new Set([...named, ...places])].flatMap((place) => {
    const whole = named.includes(place);
    const answers = place.answers.filter((one) => !seen.has(one.text) && (whole || holdsAll(patterns, one.folded)));
    answers.forEach((one) => seen.add(one.text));
    return answers.map((answer) => ({ place, ...answer }));
  });
}

// Matches are found in the folded text, and marked on the letters that they were folded from.
function highlighted(text, patterns) {
  const letters = text.match(/\P{M}\p{M}*|\p{M}+/gu);
  const folded = letters.map(fold);
  const letterAt = folded.flatMap((piece, n) => Array(piece.length).fill(n));
  const marked = letters.map(() => false);
  for (const pattern of patterns) {
    for (const match of folded.join("").matchAll(new RegExp(pattern, "g"))) {
      marked.fill(true, letterAt[match.index], letterAt[match.index + match[0].length - 1] + 1);
    }
  }
  const starts = letters.flatMap((_, n) => (marked[n] === marked[n - 1] ? [] : [n]));
  return starts.map((start, n) => {
    const piece = letters.slice(start, starts[n + 1]).join("");
    return marked[start] ? element("mark", { className: "c7" }, piece) : piece;
  });
}

function listMatches(matches, patterns) {
  let list, current;
  for (const { place, text, times } of matches.slice(0, PAGE_OF_ANSWERS)) {
    if (place !== current) {
      current = place;
      list = element("ul", { className: "answers" });
      const link = element("a", { href: `#${place.id}` }, place.title);
      byId("results").append(element("div", { className: "card" }, link, element("p", { className: "soft small" }, place.prompt), list));
    }
    const item = element("li", {}, ...highlighted(text, patterns));
    if (times > 1) item.dataset.times = times;
    list.append(item);
  }
  if (matches.length > PAGE_OF_ANSWERS) {
    const more = element("button", { className: "button" }, "Show more");
    more.addEventListener("click", () => {
      listMatches(matches.slice(PAGE_OF_ANSWERS), patterns);
      more.nextElementSibling.querySelector("a").focus();
      more.remove();
    });
    byId("results").append(more);
  }
}

function search(query) {
  const patterns = patternsOf(query);
  const matches = patterns.length ? [...document.querySelectorAll(".prompt")].flatMap((one) => matchesIn(one, patterns)) : [];
  const total = matches.reduce((sum, match) => sum + match.times, 0);
  byId("found").textContent = query && `${total.toLocaleString("en")} ${total === 1 ? "answer" : "answers"} for “${query}”`;
  byId("results").replaceChildren();
  listMatches(matches, patterns);
}
