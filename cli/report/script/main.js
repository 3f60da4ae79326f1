// Brings the page to life.

const themeButton = part(document, "#theme", HTMLButtonElement);
themeButton.hidden = false;
themeButton.onclick = () => (document.documentElement.dataset.theme = isDark() ? "light" : "dark");

for (const root of document.querySelectorAll(".viewer")) if (root instanceof HTMLElement) new Viewer(root);
document.querySelectorAll(".heat").forEach(showHeat);
