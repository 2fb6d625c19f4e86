// Keeps a form's conditional controls, filtered menus and row summaries in step with what is typed.
document.addEventListener("DOMContentLoaded", () => {
  const form = document.getElementById("form");
  if (!form) return;

  function valueOf(name) {
    const input = form.elements.namedItem(name);
    return input.matches(":disabled") ? "" : input.value;
  }

  function isOffered(select, value) {
    const { by, values } = JSON.parse(select.dataset.filter);
    return !value || (Object.hasOwn(values, value) && values[value].includes(valueOf(by)));
  }

  // The chosen option stays, so that loading a page changes no value.
  function filterOptions(select) {
    for (const option of select.options) {
      option.hidden = option.disabled = !option.selected && !isOffered(select, option.value);
    }
  }

  // A hidden control is disabled, so it is not posted but still has its value if it is shown again.
  function updateDependents(name) {
    for (const box of form.querySelectorAll("[data-shown-if]")) {
      const condition = JSON.parse(box.dataset.shownIf);
      if (!Object.hasOwn(condition, name)) continue;
      const hidden = !Object.entries(condition).every(([each, values]) => values.includes(valueOf(each)));
      if (hidden === box.hidden) continue;
      box.hidden = box.disabled = hidden;
      for (const select of box.querySelectorAll("select")) updateDependents(select.name);
    }
    for (const select of form.querySelectorAll("[data-filter]")) {
      if (JSON.parse(select.dataset.filter).by !== name) continue;
      if (!isOffered(select, select.value)) select.value = "";
      filterOptions(select);
    }
  }

  let latestRequestId = 0;
  let timer;

  async function updateSummaries() {
    const requestId = ++latestRequestId;
    const body = new URLSearchParams([...new FormData(form), ["_preview", "summaries"]]);
    const response = await fetch(location.href, { method: "POST", body, redirect: "error" }).catch(() => null);
    const summaries = response?.ok ? await response.json() : null;
    if (requestId !== latestRequestId) return;
    for (const line of form.querySelectorAll("[data-summary]")) {
      const html = summaries ? (summaries[line.dataset.summary] ?? "") : "No summary. Are you still logged in?";
      if (line.innerHTML !== html) line.innerHTML = html;
    }
  }

  form.querySelectorAll("[data-filter]").forEach(filterOptions);
  form.addEventListener("input", ({ target }) => {
    if (target.matches("select")) updateDependents(target.name);
    if (!target.closest(".t-row:has(> [data-summary])")) return;
    clearTimeout(timer);
    timer = setTimeout(updateSummaries, 200);
  });
});
