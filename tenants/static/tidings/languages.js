// Gives the texts under each language of a form that language's direction. The browser cannot
// guess it, because an Arabic text often starts with a Liquid variable or an HTML tag.
document.addEventListener("DOMContentLoaded", () => {
  const RIGHT_TO_LEFT_SCRIPTS = ["Adlm", "Arab", "Hebr", "Mand", "Nkoo", "Rohg", "Samr", "Syrc", "Thaa"];
  const ALWAYS_LEFT_TO_RIGHT = '[name$=".name"], [name$=".url"]';

  function directionOf(tag) {
    try {
      const { script } = new Intl.Locale(tag.trim().replaceAll("_", "-")).maximize();
      return RIGHT_TO_LEFT_SCRIPTS.includes(script) ? "rtl" : "ltr";
    } catch {
      return "auto";
    }
  }

  for (const languages of document.querySelectorAll('[data-noun="language"]')) {
    const setDirections = () => {
      for (const row of languages.querySelectorAll(":scope > .t-row")) {
        const direction = directionOf(row.querySelector('[name$=".name"]').value);
        for (const box of row.querySelectorAll("[dir]")) box.dir = box.matches(ALWAYS_LEFT_TO_RIGHT) ? "ltr" : direction;
      }
    };
    languages.addEventListener("input", ({ target }) => target.name.endsWith(".name") && setDirections());
    new MutationObserver(setDirections).observe(languages, { childList: true, subtree: true });
    setDirections();
  }
});
