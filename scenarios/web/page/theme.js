// Light or dark, remembered from page to page. The tour has this file too, so it imports nothing.
//
// In a folder, Firefox gives each file a storage of its own but shares cookies, and Chromium shares
// the storage but has no cookies. A browser may refuse both.

function recallTheme() {
  try {
    document.documentElement.style.colorScheme =
      /\bminikafka-theme=(\w+)/.exec(document.cookie)?.[1] ??
      localStorage.getItem("minikafka-theme") ??
      "";
  } catch {
    // Refused.
  }
}

function switchTheme() {
  const style = document.documentElement.style;
  const dark = style.colorScheme
    ? style.colorScheme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = dark ? "light" : "dark";
  try {
    if (location.protocol === "file:")
      document.cookie = `minikafka-theme=${style.colorScheme}; path=/; max-age=31536000`;
    localStorage.setItem("minikafka-theme", style.colorScheme);
  } catch {
    // Refused.
  }
}

/** Applies the remembered theme, and returns its switch. */
export function themeButton() {
  recallTheme();
  addEventListener("pageshow", recallTheme); // Back may show a page without loading it again.
  const title = "Light or dark";
  const icon = { className: "icon", textContent: "◐", title, ariaLabel: title };
  return Object.assign(document.createElement("button"), icon, { onclick: switchTheme });
}
