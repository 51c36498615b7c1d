// The address holds the filters and the opened lists, so that Back, a reload and a shared link all keep them.
const SHOWN_AT_FIRST = 5;
const FILTERS = ["search", "verdict", "slice", "lack"];
const form = document.getElementById("filters");
const main = document.querySelector("main");
const chosen = (name) => form.elements[name].value;
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

function readAddress(query) {
  const given = new URLSearchParams(query);
  for (const name of [...FILTERS, "open"]) form.elements[name].value = given.get(name) ?? "";
}

function address() {
  const query = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
  return location.pathname + (query.size ? `?${query}` : "");
}

function isChosen({ dataset }) {
  return (
    dataset.slices.split(" ").some((id) => id.startsWith(chosen("slice"))) &&
    dataset.lacks.includes(chosen("lack")) &&
    [dataset.verdict, ""].includes(chosen("verdict"))
  );
}

function hasTheWords(item) {
  const text = `${item.textContent} ${item.dataset.words}`.toLowerCase();
  return chosen("search").toLowerCase().split(/\s+/).every((word) => text.includes(word));
}

function showFirst(section, wanted) {
  const isOpen = chosen("open").split(" ").includes(section.id);
  const shown = new Set(isOpen ? wanted : wanted.slice(0, SHOWN_AT_FIRST));
  for (const item of all(":scope > ol > li", section)) item.hidden = !shown.has(item);
  section.querySelector(".more").hidden = shown.size === wanted.length;
}

function showCount(section, items, isFiltered) {
  const shown = items.filter((item) => !item.hidden);
  section.querySelector(".count").textContent = shown.length;
  section.hidden = isFiltered && !shown.length;
  return shown;
}

function filterCauses(section, isFiltered) {
  if (!section) return [];
  const places = all("[data-page]", section);
  for (const place of places) place.hidden = Boolean(chosen("lack")) || !isChosen(place) || !hasTheWords(place);
  showFirst(section, all(".cause:has([data-page]:not([hidden]))", section));
  return showCount(section, places, isFiltered);
}

function apply() {
  const isFiltered = FILTERS.some(chosen);
  const [findings, doubts] = ["findings", "doubts"].map((id) => filterCauses(document.getElementById(id), isFiltered));
  const pages = new Set([...findings, ...doubts].map((place) => place.dataset.page));
  const rows = all("#quests li");
  for (const row of rows) row.hidden = !isChosen(row) || !(hasTheWords(row) || pages.has(row.dataset.page));
  const quests = showCount(document.getElementById("quests"), rows, isFiltered);

  const blockers = document.getElementById("blockers");
  const lacks = all("[data-lack]", blockers).filter((item) => ["", item.dataset.lack].includes(chosen("lack")));
  showFirst(blockers, lacks);
  blockers.hidden = isFiltered && !chosen("lack");

  const counts = [counted(quests.length, "page"), counted(findings.length, "finding"), counted(doubts.length, "doubt")];
  const waiting = `${counted(quests.length, "page")} waiting for ${lacks[0]?.dataset.name ?? "this"}`;
  document.querySelector("#matches span").textContent = chosen("lack") ? waiting : counts.join(", ");
  document.getElementById("matches").hidden = !isFiltered;
  main.classList.toggle("filtered", isFiltered);
}

form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", () => {
  apply();
  form.scrollIntoView();
  history.replaceState(null, "", address());
});
for (const link of all("[data-filter]")) {
  link.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    readAddress(link.dataset.filter);
    history.pushState(null, "", address());
    apply();
    form.scrollIntoView();
    form.focus({ preventScroll: true });
  });
}
for (const button of all(".more")) {
  button.addEventListener("click", () => {
    const section = button.closest("section");
    form.elements.open.value = `${chosen("open")} ${section.id}`.trim();
    history.replaceState(null, "", address());
    apply();
    all(":scope > ol > li:not([hidden])", section)[SHOWN_AT_FIRST].querySelector("a:not([hidden] a)").focus();
  });
}
onKeys({ "/": () => form.elements.search.focus() });

function restore() {
  readAddress(location.search);
  apply();
}
addEventListener("popstate", restore);
restore();
