// The main pane: the overview, or one view of a word.
const TITLE = document.title;
let viewed = null;

function show() {
  const now = state();
  showList(now);
  const view = Object.fromEntries(Object.entries(now).filter(([key]) => !LIST_KEYS.includes(key)));
  if (JSON.stringify(view) === JSON.stringify(viewed)) return;
  const [first, moved] = [viewed === null, view.word !== viewed?.word];
  viewed = view;
  byId("overview").hidden = !!view.word;
  byId("panel").hidden = !view.word;
  if (view.word) showWord(view, moved);
  else {
    document.title = TITLE;
    drawPlot();
  }
  if (!moved || (first && !view.word)) return;
  const heading = byId(view.word ? "word" : "headline");
  // Focus stays in the list, so that the arrows go on to the next word.
  if (!document.activeElement.closest("#words")) heading.focus({ preventScroll: true });
  document.querySelector("main").scrollTop = 0;
  const { top } = heading.getBoundingClientRect();
  if (top < 0 || top > innerHeight / 2) heading.scrollIntoView();
}

async function showWord(view, moved = false) {
  const evidence = byId("evidence");
  if (moved) {
    byId("word").textContent = view.word;
    evidence.replaceChildren();
  }
  for (const tab of document.querySelectorAll("[data-tab]")) {
    tab.href = addressWith({ tab: tab.dataset.tab });
    markCurrent(tab, tab.dataset.tab === (view.tab ?? ""));
  }
  evidence.setAttribute("aria-busy", "true");
  const answer = await source.view(view).catch((error) => error);
  if (view !== viewed) return; // the reader has gone on
  evidence.removeAttribute("aria-busy");
  complain(answer instanceof Error ? answer.message : "");
  if (answer instanceof Error) return evidence.replaceChildren();
  const focused = evidence.contains(document.activeElement) && document.activeElement;
  byId("word").textContent = answer.word;
  document.title = `${answer.word} · ${TITLE}`;
  evidence.innerHTML = answer.html;
  addTools(evidence);
  if (byId("more")) byId("more").querySelector("code").textContent = command("concordance", answer.word);
  const same = focused?.name ? evidence.querySelector(`[name="${focused.name}"]:enabled`) : null;
  if (focused) (byId("use") ?? (same?.checkVisibility() ? same : byId("word"))).focus({ preventScroll: true });
  if (moved && byId("word").getBoundingClientRect().top > innerHeight / 2) byId("word").scrollIntoView();
}

function complain(message) {
  Object.assign(byId("trouble"), { textContent: message, hidden: !message });
}
