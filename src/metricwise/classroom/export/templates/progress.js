// Keeps a record of each exercise in this browser, and shows how many are right.
const STORE = "metricwise-answers";
const records = {};

function remember(name, record) {
  records[name] = { ...record, time: Date.now() };
  synchronise();
}

// Of two records of one exercise, the later counts.
function merge(text) {
  try {
    for (const [name, record] of Object.entries(JSON.parse(text))) {
      if (record.time > (records[name]?.time ?? 0)) records[name] = record;
    }
  } catch {
    // Nothing was saved, or it is damaged.
  }
}

function synchronise() {
  try {
    merge(localStorage.getItem(STORE)); // another tab may have added to it
    localStorage.setItem(STORE, JSON.stringify(records));
  } catch {
    // Storage is turned off, so answers last only until the page is closed.
  }
  for (const tally of document.querySelectorAll("[data-exercises]:not([data-exercises=''])")) {
    const names = tally.dataset.exercises.split(" ");
    const right = names.filter((name) => records[name]?.status === "right").length;
    tally.textContent = `${right === names.length ? "✓ " : ""}${right} of ${names.length} right`;
  }
}

// From disk, Firefox gives each page a store of its own. So each link carries the records along.
function addRecordsToLink(event) {
  const link = event.target.closest("a[href*='.html']");
  if (link?.protocol !== "file:" || !Object.keys(records).length) return;
  link.search = new URLSearchParams({ answers: JSON.stringify(records) });
}

if (location.protocol === "file:" && navigator.userAgent.includes("Firefox")) {
  merge(new URLSearchParams(location.search).get("answers"));
  history.replaceState(null, "", location.pathname + location.hash);
  addEventListener("click", addRecordsToLink);
}

const clearButton = document.querySelector(".progress button");
if (clearButton) {
  clearButton.parentNode.hidden = false;
  clearButton.addEventListener("click", () => {
    if (!confirm(`${clearButton.textContent}? You cannot undo this.`)) return;
    for (const tally of document.querySelectorAll("[data-exercises]")) {
      for (const name of tally.dataset.exercises.split(" ")) if (records[name]) remember(name, {});
    }
    dispatchEvent(new Event("cleared"));
  });
}

addEventListener("pageshow", synchronise);
addEventListener("storage", synchronise);
synchronise();
