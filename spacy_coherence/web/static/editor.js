// One text, marked as it is typed. Places here are counted as the textarea counts them.
const PAUSE_MS = 150;
const LONGEST_WAIT_MS = 600;

const editor = document.querySelector(".editor");
const typed = document.getElementById("typed");
const promptField = editor.querySelector("[name=prompt]");
const backdrop = document.getElementById("backdrop");
const results = document.getElementById("results");

// The last answer, and the text and prompt that it was for.
let known = { text: "", prompt: "", marks: [], sentences: [] };
let timer;
let waitingSince = null;
let request = null;

const isSaved = () => known.text === typed.value && known.prompt === promptField.value;

// The marks or sentences of the last answer, moved along by what has been typed since.
function shifted(stretches) {
  const [before, now] = [known.text, typed.value];
  const shortest = Math.min(before.length, now.length);
  let head = 0;
  let tail = 0;
  while (head < shortest && before[head] === now[head]) head++;
  while (tail < shortest - head && before.at(-1 - tail) === now.at(-1 - tail)) tail++;
  const moved = (at) => {
    if (at === null || at <= head) return at;
    return at >= before.length - tail ? at + now.length - before.length : head;
  };
  return stretches.map((each) => ({ ...each, start: moved(each.start), end: moved(each.end), split: moved(each.split) }));
}

function paint() {
  const marks = shifted(known.marks);
  const places = marks.flatMap(({ start, end, split }) => [start, end, split ?? start]);
  const cuts = [...new Set([0, typed.value.length, ...places])].sort((a, b) => a - b);
  const pieces = cuts.slice(0, -1).map((from, k) => {
    const words = typed.value.slice(from, cuts[k + 1]);
    const over = marks.filter(({ start, end }) => start <= from && from < end);
    if (!over.length) return words;
    const piece = Object.assign(document.createElement("mark"), { textContent: words, className: over.at(-1).kind });
    piece.dataset.marks = over.map(({ number }) => number).join(" ");
    piece.dataset.number = over.filter(({ start }) => start === from).map(({ number }) => number).join(",");
    piece.classList.toggle("numbered", piece.dataset.number !== "");
    piece.classList.toggle("at-split", over.some(({ split }) => split === from));
    return piece;
  });
  backdrop.replaceChildren(...pieces, "\n\n");
}

function markAtCaret() {
  const caret = typed.selectionStart;
  return shifted(known.marks).findLast(({ start, end }) => start <= caret && caret <= end);
}

function followCaret() {
  const mark = markAtCaret();
  if (!mark) return setClass("active", []);
  const note = choose(editor, mark.number);
  const [box, panel] = [note, results].map((element) => element.getBoundingClientRect());
  if (box.top < panel.top || box.bottom > panel.bottom) results.scrollTop += box.top - panel.top - 8;
}

function inUnits(stretches, text) {
  const units = [0];
  for (const character of text) units.push(units.at(-1) + character.length);
  return stretches.map(({ start, end, split, kind }, k) => (
    { kind, number: k + 1, start: units[start], end: units[end], split: units[split] ?? null }
  ));
}

async function ask() {
  const [text, prompt] = [typed.value, promptField.value];
  try {
    if ([...text].length > typed.dataset.most) {
      throw new Error(`This text is over the limit of ${Number(typed.dataset.most).toLocaleString("en")} characters, so it is neither scored nor saved.`);
    }
    const answer = await send("PUT", "/text", { text, prompt });
    known = { text, prompt, marks: inUnits(answer.marks, text), sentences: inUnits(answer.sentences, text) };
    replaceContents(results, new DOMParser().parseFromString(answer.results, "text/html").body.childNodes);
    return true;
  } catch (error) {
    known = { ...known, marks: [] };
    results.replaceChildren(Object.assign(document.createElement("p"), { className: "notice", textContent: error.message }));
    return false;
  } finally {
    paint();
    followCaret();
  }
}

// One request at a time: whatever is typed meanwhile goes in the next.
async function update() {
  waitingSince = null;
  if (request) return;
  results.setAttribute("aria-busy", "true");
  request = ask();
  const isAnswered = await request;
  request = null;
  if (isAnswered && !isSaved()) return update();
  results.removeAttribute("aria-busy");
}

function changed() {
  paint();
  waitingSince ??= Date.now();
  clearTimeout(timer);
  timer = setTimeout(update, Date.now() - waitingSince > LONGEST_WAIT_MS ? 0 : PAUSE_MS);
}

function select({ start, end }) {
  const range = document.createRange();
  const texts = document.createTreeWalker(backdrop, NodeFilter.SHOW_TEXT);
  let left = start;
  while (texts.nextNode() && left >= texts.currentNode.length) left -= texts.currentNode.length;
  range.setStart(texts.currentNode, left);
  range.setEnd(texts.currentNode, left + 1);
  if (!isInView(range)) scrollBy(0, range.getBoundingClientRect().top - innerHeight / 2);
  typed.focus({ preventScroll: true });
  typed.setSelectionRange(start, end);
}

editor.addEventListener("input", changed);
for (const type of ["click", "keyup"]) typed.addEventListener(type, followCaret);

// In a narrow window the reasons are out of sight, so a tap on a mark brings its reason up.
typed.addEventListener("click", (event) => {
  const mark = markAtCaret();
  if (sideBySide.matches || !mark) return;
  event.stopPropagation();
  openMark(editor, [String(mark.number)]);
  typed.focus({ preventScroll: true });
});

for (const panel of [results, popup]) {
  panel.addEventListener("click", (event) => {
    const { back, sentence } = event.target.closest("[data-back], [data-sentence]")?.dataset ?? {};
    if (!back && !sentence) return;
    event.preventDefault();
    event.stopPropagation();
    popup.hidden = true;
    select(shifted(back ? known.marks : known.sentences)[(back ?? sentence) - 1]);
    followCaret();
  });
}

document.getElementById("clear").addEventListener("click", () => {
  // Through the editing command, so that Ctrl+Z brings the text back.
  typed.focus();
  typed.select();
  document.execCommand("delete");
});

document.querySelector("#keep form").addEventListener("submit", ({ target: form }) => {
  submit(form, async () => {
    const { name, group } = fieldsOf(form);
    const prompt = promptField.value;
    if (!typed.value.trim()) throw new Error("There is no text to add yet.");
    const newClass = { name: `Class of ${new Date().toLocaleDateString()}`, prompt };
    const address = group ? `/classes/${group}` : (await send("POST", "/classes", newClass)).go;
    return send("POST", `${address}/texts`, { name, text: typed.value, prompt: group ? prompt : "" });
  });
});

addEventListener("beforeunload", (event) => {
  if (!isSaved() && waitingSince !== null) event.preventDefault();
});

paint();
if (!isSaved()) update();
