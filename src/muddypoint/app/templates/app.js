// Requests to the app, with their progress and outcome in a bar at the foot of the page.
const toast = document.getElementById("toast");
let fading;

function say(message, { undo = false, progress = null } = {}) {
  clearTimeout(fading);
  // A change can still be undone from the list of corrections. Problems stay until they are closed.
  if (undo) fading = setTimeout(() => toast.matches(":hover, :focus-within") || say(""), 10_000);
  toast.querySelector("p").textContent = message;
  toast.querySelector("[data-undo]").hidden = !undo;
  toast.querySelector("[data-close]").hidden = progress !== null;
  const bar = toast.querySelector("progress");
  bar.hidden = progress === null;
  if (progress) bar.value = progress;
  else bar.removeAttribute("value");
}

// Resolves to the reply's text, and rejects with a message for the user.
async function post(address, options) {
  let waiting = true;
  const timer = setInterval(async () => {
    const { stage, share } = await fetch("progress").then((reply) => reply.json()).catch(() => ({}));
    if (waiting) say(stage || "Working…", { progress: share || 0 });
  }, 400);
  try {
    const reply = await fetch(address, { method: "POST", ...options }).catch(() => {
      throw new Error("muddypoint did not answer. If it has stopped, run “muddypoint serve” again.");
    });
    const text = await reply.text();
    if (!reply.ok) throw new Error(text);
    return text;
  } finally {
    waiting = false;
    clearInterval(timer);
    say("");
  }
}

toast.querySelector("[data-close]").addEventListener("click", () => say(""));
// What adding a file had to report, from the page before.
say(sessionStorage.notes ?? "");
sessionStorage.removeItem("notes");
