// Ties a template's form to its preview: the language and channel, the width, and the variables.
const form = document.getElementById("form");
const preview = document.querySelector("[data-preview]");
const output = preview.querySelector("output");
const option = (name) => preview.elements[`preview.${name}`];
const LANGUAGE_NAMES = '[data-noun="language"] > .t-row [name$=".name"]:not([name*=".value."])';
// Such as content.0.value.text, or content.0.value.sms.text for one channel.
const CONTENT_PART = /^(content\.\d+)\.value\.(?:(\w+)\.)?/;
let lastEdited;
let variablesScrollTop = 0;

function offerLanguages() {
  const select = option("locale");
  const chosen = select.value;
  const tags = new Set([...form.querySelectorAll(LANGUAGE_NAMES)].map((box) => box.value.trim()).filter(Boolean));
  select.replaceChildren(select.options[0], ...[...tags].map((tag) => new Option(tag)));
  select.value = tags.has(chosen) ? chosen : "";
}

// The preview shows the text that is being typed.
function followEdit(box) {
  const [, row, channel] = box.name.match(CONTENT_PART) ?? [];
  if (!row) return;
  option("locale").value = form.elements[`${row}.name`].value.trim();
  if (channel) option("channel").value = channel === "email" ? "" : channel;
}

// A frame that is wider than the preview is scaled down, so that it keeps its layout.
function setWidth() {
  const width = Number(preview.elements.width.value);
  output.style.setProperty("--t-width", `${width}px`);
  output.style.setProperty("--t-scale", Math.min(1, output.clientWidth / width) || 1);
}

function insertVariable(path) {
  const box = lastEdited?.isConnected ? lastEdited : form.querySelector('[name$=".value.subject"]');
  if (!box) return;
  const before = box.value.slice(0, box.selectionStart);
  const isInsideLiquid = /\{[{%](?![^]*[}%]\})/.test(before);
  box.focus();
  // Unlike setRangeText, this can be undone.
  document.execCommand("insertText", false, isInsideLiquid ? path : `{{ ${path} }}`);
}

function fillSample(values) {
  const data = form.elements["sample.data"];
  if (data.value.trim() && !confirm("Replace the sample's data?")) return;
  option("event").value = "";
  for (const [name, value] of Object.entries(values)) {
    form.elements[name].value = value;
    form.elements[name].dispatchEvent(new Event("input", { bubbles: true }));
  }
  data.rows = Math.max(data.rows, Math.min(data.value.split("\n").length, 24));
  data.focus();
}

form.addEventListener("focusin", ({ target }) => {
  if (CONTENT_PART.test(target.name)) lastEdited = target;
});
form.addEventListener("input", ({ target }) => {
  offerLanguages();
  followEdit(target);
});
output.addEventListener("click", ({ target: { dataset } }) => {
  if (dataset.variable) insertVariable(dataset.variable);
  if (dataset.fill) fillSample(JSON.parse(dataset.fill));
});
// Each preview replaces the list of variables, which would lose the reader's place in it.
output.addEventListener("scroll", ({ target }) => {
  if (target.matches(".t-scroll")) variablesScrollTop = target.scrollTop;
}, { capture: true });
new MutationObserver(() => output.querySelector(".t-scroll")?.scrollTo(0, variablesScrollTop)).observe(output, { childList: true });
preview.addEventListener("change", setWidth);
new ResizeObserver(setWidth).observe(output);
new MutationObserver(offerLanguages).observe(form, { childList: true, subtree: true });
offerLanguages();
