"use strict";
const filters = document.getElementById("filters");
const findings = document.querySelectorAll(".finding");

function applyFilters() {
  const chosen = new FormData(filters);
  const severities = chosen.getAll("severity"), effect = chosen.get("effect"), part = chosen.get("table").toLowerCase();
  const tables = new Set();
  let shown = 0;
  for (const finding of findings) {
    const facts = finding.dataset;
    finding.hidden = !severities.includes(facts.severity) || (effect && facts.effect !== effect) || !facts.table.toLowerCase().includes(part);
    if (!finding.hidden) {
      shown++;
      tables.add(facts.table);
    }
  }
  for (const figure of document.querySelectorAll("figure")) figure.hidden = !tables.has(figure.dataset.table);
  document.getElementById("shown").textContent = shown < findings.length ? `Showing ${shown} of ${findings.length} findings.` : "";
}

async function copy(button) {
  const text = button.previousSibling;
  getSelection().selectAllChildren(button.parentNode);
  getSelection().extend(text, text.length);
  // An attachment is often opened where the clipboard's own interface is not allowed.
  const copied = await (navigator.clipboard?.writeText(text.data).then(() => true, () => false));
  button.textContent = copied || document.execCommand("copy") ? "Copied" : "Press Ctrl-C";
  setTimeout(() => { button.textContent = "Copy"; }, 2000);
}

for (const block of document.querySelectorAll("pre")) {
  block.normalize();
  block.append(Object.assign(document.createElement("button"), { type: "button", textContent: "Copy" }));
}
document.addEventListener("click", event => { if (event.target.matches("pre button")) copy(event.target); });
addEventListener("beforeprint", () => { for (const details of document.querySelectorAll("details")) details.open = true; });
filters.addEventListener("input", applyFilters);
filters.addEventListener("submit", event => event.preventDefault());
filters.hidden = findings.length === 0;
applyFilters();
