// The explorer: the same page, with a server to ask and to write to.
let token = new URLSearchParams(location.search).get("token");

// A `lasting` error is the server's and not the request's, so what is on the screen stays.
async function request(path, parameters, options) {
  const query = new URLSearchParams({ ...who, ...parameters, token, run: data.live });
  const response = await fetch(`${path}?${query}`, options).catch(() => null);
  if (response?.ok) return response;
  const message = response ? await response.text() : "The explorer has stopped. Start it again with senseshift serve.";
  throw Object.assign(Error(message), { lasting: response?.status !== 400 });
}

const ask = async (...asked) => (await request(...asked)).json();

const source = {
  start() {
    localStorage.token = token;
    startTagging();
    startKeys();
    addEventListener("storage", takeUpToken);
    addEventListener("focus", checkServer);
    const evidence = byId("evidence");
    evidence.addEventListener("submit", submitForm);
    evidence.addEventListener("change", changeFilter);
    evidence.addEventListener("toggle", fillFold, true);
    evidence.addEventListener("pointerdown", holdStill);
    evidence.addEventListener("click", ({ target }) => {
      const { offset, write: path, export: kind } = target.closest("button")?.dataset ?? {};
      if (offset) go({ offset: offset === "0" ? "" : offset });
      if (path) write(path);
      if (kind) exportLines(kind);
    });
  },
  view: ({ tab, ...parameters }) => ask("view/" + encodeURIComponent(tab ?? "panel"), { ...parameters, ...who }),
  complete: showNextUse,
  similarity: (word, other) => ask("similarity", { word, other }),
};

// A press takes the focus from a field, which may draw the view again. That would lose the click.
function holdStill({ target }) {
  if (!target.closest("button, a, summary")) return;
  source.atRest = new Promise((done) => {
    for (const end of ["pointerup", "pointercancel", "contextmenu"]) addEventListener(end, () => setTimeout(done), { once: true });
  });
}

// After a restart on the same port, the new tab hands its token to those that are still open.
function takeUpToken({ key, newValue }) {
  if (key !== "token" || !newValue) return;
  token = newValue;
  history.replaceState(history.state, "", `?${new URLSearchParams({ token })}${location.hash}`);
  complain("");
  checkServer();
}

const checkServer = () => ask("labelled").then(takeLabelled, (error) => complain(error.message));

function takeLabelled(words) {
  if (String(words) === String(data.labelled)) return;
  data.labelled = words;
  listLabelled();
  showList(state(), { again: true });
}

const filtersIn = (form) => Object.fromEntries(new FormData(form));
const filterBy = (form) => go({ ...filtersIn(form), offset: "" });

// A field that is drawn again in the middle of a word says that it changed, and is then gone.
function changeFilter({ target }) {
  if ("filters" in (target.form?.dataset ?? {})) queueMicrotask(() => target.isConnected && filterBy(target.form));
}

async function exportLines(kind) {
  try {
    const response = await request("export", { ...viewed, ...filtersIn(byId("filters")), ...who, kind });
    const name = response.headers.get("content-disposition").split("''")[1];
    download(await response.blob(), decodeURIComponent(name));
  } catch (error) {
    complain(error.message);
  }
}

function submitForm(event) {
  event.preventDefault();
  if ("filters" in event.target.dataset) filterBy(event.target);
  else sendLabel(event.target, event.submitter);
}

// A fold that names a view asks for it when it is first opened.
async function fillFold({ target: fold }) {
  const { view, use = "" } = fold.dataset;
  const place = fold.lastElementChild;
  if (!fold.open || !view || place.firstChild) return;
  place.textContent = "Reading…";
  try {
    const { html, parts } = await ask("view/" + view, { word: viewed.word, use });
    place.innerHTML = html;
    drawParts(place, parts);
    addTools(place);
  } catch (error) {
    place.textContent = error.message;
  }
}
