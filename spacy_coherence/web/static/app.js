// What every page of the app does: send forms, redraw itself, and follow the scoring.
const POLL_MS = 400;
const TOAST_MS = 6000;
const STOPPED = "The app has stopped. Start it again, then reload this page.";

const main = document.querySelector("main");
let toastTimer;
let isFollowing = false;

function say(message) {
  const toast = document.getElementById("toast");
  toast.textContent = message;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (toast.textContent = ""), TOAST_MS);
}

async function send(method, address, body) {
  const options = { method, body };
  if (body && !(body instanceof Blob)) {
    options.body = JSON.stringify(body, (_, value) => value?.toWellFormed?.() ?? value);
    options.headers = { "Content-Type": "application/json" };
  }
  const response = await fetch(address, options).catch(() => {
    throw new Error(STOPPED);
  });
  const answer = await response.json().catch(() => ({ detail: "Something went wrong in the app." }));
  if (!response.ok) throw new Error(answer.detail);
  return answer;
}

// Puts new HTML in an element, and keeps which of its parts are open.
function replaceContents(element, nodes) {
  const name = (details) => details.id || details.querySelector("summary").textContent;
  const wasOpen = new Map([...element.querySelectorAll("details")].map((each) => [name(each), each.open]));
  element.replaceChildren(...nodes);
  for (const each of element.querySelectorAll("details")) each.open = wasOpen.get(name(each)) ?? each.open;
}

// The focus goes back to its control or, if that has gone, to the one that took its place.
async function redraw(focusId = document.activeElement.id) {
  const controls = () => [...main.querySelectorAll("button[id], input[id]")];
  const place = controls().findIndex((control) => control.id === focusId);
  const response = await fetch(location.pathname, { headers: { Accept: "text/html" } });
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  const sorted = main.querySelector("[aria-sort]");
  const { scrollY } = window;
  document.title = fresh.title;
  popup.hidden = true;
  replaceContents(main, fresh.querySelector("main").childNodes);
  const heading = sorted && main.querySelector(".sortable thead tr")?.cells[sorted.cellIndex];
  if (heading) sortBy(heading, sorted.getAttribute("aria-sort") === "descending" ? -1 : 1);
  alignNotes();
  scrollTo(0, scrollY);
  (document.getElementById(focusId) ?? controls()[place])?.focus({ preventScroll: true });
  followScoring();
}

async function act(answer) {
  if (answer.go && answer.go !== location.pathname) {
    if (answer.say) sessionStorage.say = answer.say;
    return location.assign(answer.go);
  }
  await redraw(answer.focus);
  if (answer.say) say(answer.say);
}

function showProgress(label, done, total) {
  const panel = document.getElementById("progress");
  panel.hidden = false;
  panel.querySelector("span").textContent = label;
  Object.assign(panel.querySelector("progress"), { max: total, value: done });
}

// The page is redrawn when all is scored, but never under someone who is filling in a form.
async function followScoring() {
  const panel = document.getElementById("progress");
  if (isFollowing || !panel?.matches("[data-waiting]")) return;
  isFollowing = true;
  try {
    for (;;) {
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      const { drafts, waiting } = await send("GET", `/classes/${panel.dataset.class}/progress`);
      if (main.matches("[aria-busy]")) continue;
      if (!document.getElementById("progress")?.matches("[data-waiting]")) return;
      showProgress(`Scoring: ${drafts - waiting} of ${drafts} done`, drafts - waiting, drafts);
      if (!waiting && !main.querySelector("dialog[open], .question:focus-within")) break;
    }
  } catch (error) {
    return say(error.message);
  } finally {
    isFollowing = false;
  }
  await redraw();
}

function fieldsOf(form) {
  const fields = Object.fromEntries(new FormData(form));
  for (const box of form.querySelectorAll("[type=checkbox]")) fields[box.name] = box.checked;
  if (fields.place) [fields.start, fields.end] = fields.place.split(" ");
  return fields;
}

// Runs a form's request, and shows in the form why it failed.
async function submit(form, request) {
  if (form.matches("[aria-busy]")) return;
  form.setAttribute("aria-busy", "true");
  try {
    const answer = await request();
    form.closest("dialog")?.close();
    await act(answer);
  } catch (error) {
    const fault = form.querySelector(".fault");
    if (fault) fault.textContent = error.message;
    else say(error.message);
  } finally {
    form.removeAttribute("aria-busy");
  }
}

function closeMenus(except) {
  for (const menu of document.querySelectorAll(".menu[open]")) {
    if (menu === except) continue;
    if (menu.contains(document.activeElement)) menu.querySelector("summary").focus();
    menu.open = false;
  }
}

function openDialog(id) {
  closeMenus();
  const dialog = document.getElementById(id);
  dialog.querySelector(".fault").textContent = "";
  dialog.showModal();
  return dialog;
}

async function quit() {
  await send("POST", "/quit");
  const farewell = document.createElement("h1");
  farewell.textContent = "The app has stopped, and your work is saved. You can close this tab.";
  main.replaceChildren(farewell);
  document.querySelector(".bar-top").remove();
}

document.addEventListener("submit", (event) => {
  event.preventDefault();
  const form = event.target;
  const [method, address] = form.dataset.send.split(" ");
  if (address) submit(form, () => send(method, address, fieldsOf(form)));
});

document.addEventListener("change", ({ target }) => {
  if (target.form?.matches("[data-at-once]")) target.form.requestSubmit();
  const [file] = target.dataset.fileTo ? target.files : [];
  if (!file) return;
  const address = `${target.dataset.fileTo}?name=${encodeURIComponent(file.name)}`;
  submit(target.form, () => send("POST", address, file)).then(() => (target.value = ""));
});

document.addEventListener("click", ({ target }) => {
  closeMenus(target.closest("a") ? null : target.closest(".menu"));
  if (target.dataset.open) openDialog(target.dataset.open);
  if (target.matches("[data-close]")) target.closest("dialog").close();
  if (target.id === "quit") quit().catch((error) => say(error.message));
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") closeMenus();
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.target.form?.requestSubmit();
});

document.addEventListener("focusin", ({ target }) => {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(target);
});

// A browser would leave the app to show a file that is dropped on it.
for (const type of ["dragover", "drop"]) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files") || event.target.matches?.("[type=file]")) return;
    event.preventDefault();
    if (type === "drop" && !main.querySelector("[data-uploads]")) say("Drop files on a class's page.");
  });
}

if (sessionStorage.say) say(sessionStorage.say);
sessionStorage.removeItem("say");
followScoring();
