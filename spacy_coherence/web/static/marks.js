// The teacher's own words on an essay: rewording, and marking a selection.
let selected = null;

// The selection as places in the text, which are counted in code points.
function selectedStretch() {
  const selection = getSelection();
  if (selection.isCollapsed) return null;
  const range = selection.getRangeAt(0);
  const length = (text) => [...text].length;
  const parts = [...main.querySelectorAll(".text [data-at]")]
    .filter((piece) => range.intersectsNode(piece.firstChild))
    .map(({ firstChild: node, dataset }) => {
      const from = node === range.startContainer ? range.startOffset : 0;
      const words = node.data.slice(from, node === range.endContainer ? range.endOffset : undefined);
      const start = Number(dataset.at) + length(node.data.slice(0, from));
      const spaces = words.length - words.trimStart().length;
      return { words, start: start + spaces, end: start + length(words.trimEnd()) };
    });
  const said = parts.filter(({ words }) => words.trim());
  if (!said.length) return null;
  const words = parts.map((part) => part.words).join("").trim();
  return { start: said[0].start, end: said.at(-1).end, words, box: range.getBoundingClientRect() };
}

document.addEventListener("selectionchange", () => {
  const button = document.getElementById("mark-selection");
  if (!button || main.querySelector("dialog[open]")) return;
  selected = selectedStretch();
  button.hidden = !selected;
  if (!selected) return;
  const furthest = document.documentElement.clientWidth - button.offsetWidth - 8;
  button.style.left = `${Math.min(selected.box.left, furthest)}px`;
  button.style.top = `${scrollY + selected.box.bottom + 8}px`;
});

// Pressing the button must not end the selection that it is for.
document.addEventListener("mousedown", (event) => {
  if (event.target.dataset.open === "new-mark") event.preventDefault();
});

document.addEventListener("click", ({ target }) => {
  if (target.dataset.reword) {
    const dialog = openDialog("reword");
    const form = dialog.querySelector("form");
    form.dataset.send = target.dataset.reword;
    form.elements.words.value = target.dataset.words;
    dialog.querySelector("h2").textContent = target.dataset.heading;
  } else if (target.dataset.open === "new-mark") {
    const { place, words } = document.querySelector("#new-mark form").elements;
    place.querySelector(".selection")?.remove();
    if (!selected) return;
    const label = `“${selected.words.length > 70 ? `${selected.words.slice(0, 70)}…` : selected.words}”`;
    const option = new Option(label, `${selected.start} ${selected.end}`, true, true);
    option.className = "selection";
    place.prepend(option);
    document.getElementById("mark-selection").hidden = true;
    words.focus();
  }
});
