const byText = new Intl.Collator("en", { numeric: true }).compare;

function sortBy(heading) {
  const body = heading.closest("table").tBodies[0];
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const rows = [...body.rows].sort((first, second) => {
    const [a, b] = [first, second].map((row) => row.cells[heading.cellIndex]);
    return sign * (a.dataset.value ? a.dataset.value - b.dataset.value : byText(a.textContent, b.textContent));
  });
  for (const row of rows) body.append(row);
}

function light(article, chain) {
  for (const button of article.querySelectorAll("[data-chain]")) {
    button.setAttribute("aria-pressed", button.dataset.chain === chain);
  }
  for (const word of article.querySelectorAll("[data-entity]")) {
    word.classList.toggle("lit", word.dataset.entity === chain);
  }
}

document.addEventListener("click", ({ target }) => {
  const heading = target.closest(".sortable th");
  if (heading) sortBy(heading);
  const chain = target.dataset.chain ?? target.dataset.entity;
  if (chain) light(target.closest("article"), target.matches(".lit, [aria-pressed=true]") ? null : chain);
});
