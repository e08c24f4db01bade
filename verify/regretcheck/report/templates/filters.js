const form = document.getElementById("filters");
const rows = [...document.querySelectorAll(".catalogue tbody tr")];

function applyFilters() {
  const { text, ...chosen } = Object.fromEntries(new FormData(form));
  const phrase = text.trim().toLowerCase();
  for (const row of rows) {
    row.hidden =
      !row.dataset.text.toLowerCase().includes(phrase) ||
      Object.entries(chosen).some(([name, value]) => value && row.dataset[name] !== value);
  }
  for (const section of document.querySelectorAll(".catalogue")) {
    section.hidden = !section.querySelector("tbody tr:not([hidden])");
  }
  const count = rows.filter((row) => !row.hidden).length;
  document.getElementById("shown").value = count ? `${count} of ${rows.length} claims` : "No claim matches";
}

form.hidden = false;
form.addEventListener("input", () => {
  applyFilters();
  // The form sticks to the top of a long table; when that shortens, keep its first rows in view.
  const heading = document.getElementById("claims");
  if (heading.getBoundingClientRect().top < 0) heading.scrollIntoView();
});
form.addEventListener("submit", (event) => event.preventDefault());
// Going back restores the form's values without an input event.
window.addEventListener("pageshow", applyFilters);
