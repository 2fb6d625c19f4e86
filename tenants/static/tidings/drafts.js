// Warns before unsaved changes are left behind, and keeps them in this tab until they are saved.
window.addEventListener("load", () => {
  const form = document.querySelector("form[data-draft]");

  // A successful save names its draft in this cookie.
  const saved = document.cookie.match(/\bsaved_draft=(\w+)/);
  if (saved) {
    sessionStorage.removeItem(saved[1]);
    document.cookie = "saved_draft=; path=/admin/; max-age=0";
  }
  if (!form) return;

  const key = form.dataset.draft;
  const banner = document.querySelector("[data-draft-banner]");
  const wasPosted = Boolean(form.closest("[data-posted]"));
  const draft = wasPosted ? null : sessionStorage.getItem(key);

  function serialise() {
    const values = new FormData(form);
    values.delete("csrfmiddlewaretoken");
    for (const input of form.querySelectorAll("[data-secret] [name]")) values.delete(input.name);
    return new URLSearchParams(values).toString();
  }

  const original = wasPosted ? null : serialise();
  const hasChanges = () => serialise() !== original;
  let isSubmitting = false;

  form.addEventListener("submit", () => (isSubmitting = true));
  window.addEventListener("pageshow", () => (isSubmitting = false));
  window.addEventListener("beforeunload", (event) => {
    if (hasChanges() && !isSubmitting) event.preventDefault();
  });
  // Unlike "unload", this also happens before a phone closes a tab in the background.
  document.addEventListener("visibilitychange", () => {
    if (hasChanges()) sessionStorage.setItem(key, serialise());
    else if (banner.hidden) sessionStorage.removeItem(key);
  });

  // The server fills the form with the draft, because the draft may have other rows than this page.
  banner.hidden = !draft;
  banner.addEventListener("submit", () => (isSubmitting = true));
  banner.addEventListener("formdata", ({ formData }) => {
    for (const [name, value] of new URLSearchParams(draft)) formData.append(name, value);
  });
  banner.addEventListener("reset", () => {
    sessionStorage.removeItem(key);
    banner.hidden = true;
  });
});
