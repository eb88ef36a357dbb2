// Files go up one by one, so that each has its own outcome and none can cost another.
const MOST_BYTES = Number(document.currentScript.dataset.mostBytes);
let uploads = Promise.resolve();

async function filesUnder(entry) {
  const path = entry.fullPath.slice(1);
  if (entry.isFile) {
    return [{ path, file: await new Promise((resolve) => entry.file(resolve, () => resolve(null))) }];
  }
  const reader = entry.createReader();
  const found = [];
  for (;;) {
    // A folder gives its entries a hundred at a time.
    const some = await new Promise((resolve) => reader.readEntries(resolve, () => resolve(null)));
    if (!some) return [...found, { path, file: null }];
    if (!some.length) return found;
    for (const each of some) found.push(...(await filesUnder(each)));
  }
}

async function droppedFiles({ items }) {
  const dropped = [...items].filter((item) => item.kind === "file");
  const lists = dropped.map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry ? filesUnder(entry) : [{ path: file.name, file }];
  });
  return (await Promise.all(lists)).flat();
}

// A folder that holds several files is the class's, and says nothing of whose each one is.
function sharedFolder(files) {
  const [top, ...rest] = files[0].path.split("/");
  const shown = files.filter(({ path }) => !path.includes("/."));
  return rest.length && shown.length > 1 && files.every(({ path }) => path.startsWith(`${top}/`)) ? top : "";
}

async function classAddress(files) {
  const form = main.querySelector("[data-uploads]");
  if (form.dataset.uploads !== "new") return form.dataset.uploads;
  const { name, prompt } = fieldsOf(form);
  const lone = files.length === 1 && /^(.*)\.(zip|csv|tsv|xlsx?|ods)$/i.exec(files[0].path)?.[1];
  const guess = sharedFolder(files) || lone || `Class of ${new Date().toLocaleDateString()}`;
  return (await send("POST", "/classes", { name: name.trim() || guess.slice(0, 200), prompt })).go;
}

async function sendFile(address, name, author, file) {
  const query = `?${new URLSearchParams({ name, author })}`;
  try {
    if (!file) throw new Error("it could not be opened");
    if (file.size > MOST_BYTES) throw new Error(`it is over the limit of ${MOST_BYTES / 1e6} MB`);
    return await send("POST", `${address}/files${query}`, file);
  } catch (error) {
    // If the app itself has stopped, this fails too.
    const cause = error.message === STOPPED ? "it could not be opened" : error.message;
    return send("POST", `${address}/failures${query}`, { cause });
  }
}

function summary(counts) {
  const parts = [
    ["new", "essay added", "essays added"],
    ["later", "later draft added", "later drafts added"],
    ["known", "was already here", "were already here"],
    ["failed", "could not be used", "could not be used"],
  ].filter(([key]) => counts[key]);
  return parts.map(([key, one, many]) => `${counts[key]} ${counts[key] === 1 ? one : many}.`).join(" ");
}

async function upload(files) {
  if (!files.length) return say("There are no files in that.");
  files.sort((a, b) => byText(a.path.replace(/\.\w+$/, ""), b.path.replace(/\.\w+$/, "")));
  const folder = sharedFolder(files);
  const counts = {};
  main.setAttribute("aria-busy", "true");
  scrollTo(0, 0);
  try {
    const address = await classAddress(files);
    const turns = await send("POST", "/turns", { names: files.map(({ path }) => path) });
    for (const [k, [place, author]] of turns.entries()) {
      const { path, file } = files[place];
      showProgress(`Reading file ${k + 1} of ${files.length}`, k, files.length);
      const name = folder ? path.slice(folder.length + 1) : path;
      const outcomes = await sendFile(address, name, author, file);
      for (const [key, count] of Object.entries(outcomes)) counts[key] = (counts[key] ?? 0) + count;
    }
    main.removeAttribute("aria-busy");
    await act({ go: address, say: summary(counts) });
  } catch (error) {
    main.removeAttribute("aria-busy");
    document.getElementById("progress").hidden = true;
    say(error.message);
  }
}

function enqueue(files) {
  uploads = uploads.then(async () => upload(await files));
}

document.addEventListener("click", ({ target }) => {
  if (target.dataset.pick) document.getElementById(target.dataset.pick).click();
});

document.addEventListener("change", ({ target }) => {
  if (!target.matches("#files, #folder")) return;
  enqueue([...target.files].map((file) => ({ path: file.webkitRelativePath || file.name, file })));
  target.value = "";
});

document.addEventListener("dragover", ({ dataTransfer }) => {
  document.body.classList.toggle("dragging", dataTransfer.types.includes("Files"));
});

document.addEventListener("dragleave", ({ relatedTarget }) => {
  if (!relatedTarget) document.body.classList.remove("dragging");
});

document.addEventListener("drop", ({ dataTransfer }) => {
  document.body.classList.remove("dragging");
  if (dataTransfer.types.includes("Files")) enqueue(droppedFiles(dataTransfer));
});

addEventListener("beforeunload", (event) => {
  if (main.matches("[aria-busy]")) event.preventDefault();
});
