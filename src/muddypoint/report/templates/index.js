// Filter the courses, and order them by name or by date.
const courses = [...document.querySelectorAll(".courses > li")];
const filter = document.getElementById("filter");
const byDate = document.getElementById("by-date");

function listCourses() {
  const patterns = patternsOf(filter.value);
  for (const course of courses) {
    const name = fold(course.querySelector("a").textContent);
    const issues = [...course.querySelectorAll(".issues bdi")].map((issue) => fold(issue.textContent));
    course.hidden = !holdsAll(patterns, [name, name.replace(/[^\p{L}\p{N}]/gu, ""), ...issues].join(" "));
  }
  const shown = courses.filter((course) => !course.hidden).length;
  document.getElementById("shown").textContent = patterns.length ? `· ${shown} shown` : "";
  const latestFirst = (one, other) => other.dataset.day.localeCompare(one.dataset.day);
  courses[0].parentElement.append(...(byDate.checked ? [...courses].sort(latestFirst) : courses));
}

if (courses.length > 1) {
  filter.hidden = byDate.parentElement.hidden = false;
  filter.addEventListener("input", listCourses);
  byDate.addEventListener("change", listCourses);
  // Back restores what was typed.
  addEventListener("pageshow", listCourses);
}
