const form = document.querySelector("form");
const entries = [...document.querySelectorAll("article")];

function filter() {
  const labels = [...form.querySelectorAll(":checked")].map((box) => box.value);
  const typed = form.querySelector("[type=search]").value.trim().toLowerCase();
  for (const entry of entries) {
    entry.hidden = !labels.includes(entry.dataset.label) || !entry.dataset.name.toLowerCase().includes(typed);
  }
  document.getElementById("none").hidden = entries.some((entry) => !entry.hidden);
}

// Where scripts are blocked, as in some CI servers, the page shows everything and no filters.
if (entries.length > 0) {
  form.hidden = false;
  form.addEventListener("input", filter);
  form.addEventListener("submit", (event) => event.preventDefault());
  filter();
}
