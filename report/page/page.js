"use strict";

const COPIED_NOTICE_MS = 2000;

const filters = document.getElementById("filters");
const findings = document.querySelectorAll(".finding");

// Filtering

function matches(facts, chosen) {
  const effect = chosen.get("effect");
  const hasSeverity = chosen.getAll("severity").includes(facts.severity);
  const hasEffect = effect === "" || facts.effect === effect;
  const hasTable = facts.table.toLowerCase().includes(chosen.get("table").toLowerCase());
  return hasSeverity && hasEffect && hasTable;
}

function applyFilters() {
  const chosen = new FormData(filters);
  const shownTables = new Set();
  let shown = 0;
  for (const finding of findings) {
    finding.hidden = !matches(finding.dataset, chosen);
    if (!finding.hidden) {
      shown++;
      shownTables.add(finding.dataset.table);
    }
  }

  for (const figure of document.querySelectorAll("figure")) {
    figure.hidden = !shownTables.has(figure.dataset.table);
  }

  let notice = "";
  if (shown < findings.length) {
    notice = `Showing ${shown} of ${findings.length} findings.`;
  }
  document.getElementById("shown").textContent = notice;
}

// Copying

function addCopyButton(block) {
  const button = document.createElement("button");
  button.type = "button";
  button.textContent = "Copy";
  button.addEventListener("click", () => copyBlock(button));

  // A browser splits a long text into several nodes, and copyBlock takes one.
  block.normalize();
  block.append(button);
}

async function copyBlock(button) {
  const text = button.previousSibling;
  getSelection().selectAllChildren(button.parentNode);
  getSelection().extend(text, text.length);

  const copied = await copySelected(text.data);
  button.textContent = copied ? "Copied" : "Press Ctrl-C";
  setTimeout(() => {
    button.textContent = "Copy";
  }, COPIED_NOTICE_MS);
}

async function copySelected(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // An attachment is often opened where the clipboard's own interface is missing or not allowed.
    return document.execCommand("copy");
  }
}

// Printing

function openAllDetails() {
  for (const details of document.querySelectorAll("details")) {
    details.open = true;
  }
}

// Without this script the page shows every finding, and neither filters nor buttons.

document.querySelectorAll("pre").forEach(addCopyButton);
addEventListener("beforeprint", openAllDetails);
filters.addEventListener("input", applyFilters);
filters.addEventListener("submit", event => event.preventDefault());
filters.hidden = findings.length === 0;
applyFilters();
