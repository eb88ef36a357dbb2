const byText = new Intl.Collator("en", { numeric: true }).compare;
const sideBySide = matchMedia("screen and (min-width: 52rem)");
const popup = document.querySelector(".popup");
let popupEssay = null;

// A row without a value goes last, whichever way the column is sorted.
function sortBy(heading, sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1) {
  const body = heading.closest("table").tBodies[0];
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const rows = [...body.rows].sort((first, second) => {
    const cells = [first, second].map((row) => row.cells[heading.cellIndex]);
    const [a, b] = cells.map((cell) => cell.dataset.value ?? cell.textContent.trim());
    if (a === "" || b === "") return (a === "") - (b === "");
    return sign * ("value" in cells[0].dataset ? a - b : byText(a, b));
  });
  body.append(...rows);
}

function isInView(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return top >= 56 && bottom <= innerHeight;
}

function reveal(elements) {
  if (elements.length && !elements.some(isInView)) elements[0].scrollIntoView({ block: "center" });
}

function setClass(name, elements) {
  for (const old of document.querySelectorAll(`.${name}`)) old.classList.remove(name);
  for (const element of elements) element.classList.add(name);
}

function light(essay, chain) {
  for (const button of document.querySelectorAll("[data-chain]")) {
    button.setAttribute("aria-pressed", essay.contains(button) && button.dataset.chain === chain);
  }
  const mentions = [...essay.querySelectorAll(`[data-entity="${chain}"]`)];
  setClass("lit", mentions);
  reveal(mentions);
}

function showSentence(essay, number) {
  const pieces = [];
  let piece = essay.querySelector(`.number[data-number="${number}"]`)?.nextElementSibling;
  for (; piece && !piece.matches(".number"); piece = piece.nextElementSibling) pieces.push(piece);
  setClass("shown", pieces);
  reveal(pieces);
}

function choose(essay, number) {
  const note = essay.querySelector(`[data-note="${number}"]`);
  setClass("shown", []);
  setClass("active", [note, ...essay.querySelectorAll(`mark[data-marks~="${number}"]`)]);
  return note;
}

// A mark's reason is beside it, or else comes up over the foot of the window: the text stays put.
function openMark(essay, numbers) {
  const current = essay.querySelector(".note.active")?.dataset.note;
  const note = choose(essay, numbers[(numbers.indexOf(current) + 1) % numbers.length]);
  popup.hidden = isInView(note);
  if (popup.hidden) return note.focus({ preventScroll: true });
  const copy = note.cloneNode(true);
  for (const each of [copy, ...copy.querySelectorAll("[id]")]) each.removeAttribute("id");
  copy.removeAttribute("style");
  const close = Object.assign(document.createElement("button"), { textContent: "Back to the text" });
  close.dataset.back = note.dataset.note;
  popup.replaceChildren(copy, close);
  popupEssay = essay;
  copy.focus({ preventScroll: true });
}

function backToText(essay, number) {
  popup.hidden = true;
  choose(essay, number);
  const badge = essay.querySelector(`a.badge[data-marks="${number}"]`);
  reveal([...essay.querySelectorAll(`[data-marks~="${number}"]`)]);
  badge?.focus({ preventScroll: true });
}

// Each note goes level with its mark, or as near below as the notes above it allow.
function alignNotes() {
  for (const marked of document.querySelectorAll(".marked")) {
    const notes = [...marked.querySelectorAll(".note")];
    const top = marked.getBoundingClientRect().top;
    const gap = notes.length ? parseFloat(getComputedStyle(notes[0]).marginBottom) : 0;
    let bottom = 0;
    const margins = notes.map((note, k) => {
      const mark = marked.querySelector(`mark[data-marks~="${note.dataset.note}"]`);
      const wanted = mark ? mark.getBoundingClientRect().top - top - 8 : 0;
      const margin = Math.max(k ? gap : 0, wanted - bottom);
      bottom += margin + note.offsetHeight;
      return margin;
    });
    notes.forEach((note, k) => (note.style.marginTop = sideBySide.matches ? `${margins[k]}px` : ""));
  }
}

document.addEventListener("click", (event) => {
  const { target } = event;
  if (target.matches("[data-print]")) return print();
  const heading = target.closest(".sortable thead th");
  if (heading) return sortBy(heading);
  const inPopup = popup.contains(target);
  const essay = inPopup ? popupEssay : target.closest("[data-essay]");
  if (!inPopup) popup.hidden = true;
  if (!essay) return;
  const link = target.closest("[data-back], [data-sentence], [data-chain], [data-marks]");
  if (!link) {
    const note = target.closest(".note");
    if (note && !inPopup) choose(essay, note.dataset.note);
    return;
  }
  event.preventDefault();
  const { back, sentence, chain, marks } = link.dataset;
  if (back) backToText(essay, back);
  else if (sentence) showSentence(essay, sentence);
  else if (chain) light(essay, link.getAttribute("aria-pressed") === "true" ? null : chain);
  else if (link.matches("a") || getSelection().isCollapsed) openMark(essay, marks.split(" "));
});

document.addEventListener("keydown", ({ key, target }) => {
  if (key !== "Escape") return;
  const note = target.closest(".note");
  const essay = popup.contains(target) ? popupEssay : target.closest("[data-essay]");
  if (note && essay) backToText(essay, note.dataset.note);
  popup.hidden = true;
});

// A printed overview must name everyone who needs help.
addEventListener("beforeprint", () => {
  for (const more of document.querySelectorAll("details.more")) more.open = true;
});

addEventListener("resize", alignNotes);
alignNotes();
