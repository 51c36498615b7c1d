const all = (selector, within = document) => [...within.querySelectorAll(selector)];

function setUpTheme() {
  const root = document.documentElement;
  const store = (use) => {
    try {
      return use(localStorage);
    } catch {
      return null; // some browsers give a page on disk no storage
    }
  };
  root.dataset.theme = store((storage) => storage.getItem("questwalk-theme")) ?? "";
  document.getElementById("theme").addEventListener("click", () => {
    const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    root.dataset.theme = dark ? "light" : "dark";
    store((storage) => storage.setItem("questwalk-theme", root.dataset.theme));
  });
}

function setUpCopying() {
  for (const button of all(".copyable button")) {
    button.addEventListener("click", async () => {
      const command = button.previousElementSibling;
      getSelection().selectAllChildren(command); // where the clipboard is shut, as over plain HTTP, Ctrl-C then works
      try {
        await navigator.clipboard.writeText(command.textContent);
        button.textContent = "Copied";
      } catch {
        button.textContent = "Selected";
      }
    });
    button.addEventListener("blur", () => (button.textContent = "Copy"));
  }
}

function onKeys(keys) {
  addEventListener("keydown", (event) => {
    const typing = event.target.matches("input[type=search], select") || event.ctrlKey || event.metaKey || event.altKey;
    if (!typing && Object.hasOwn(keys, event.key)) {
      event.preventDefault();
      keys[event.key]();
    }
  });
}

setUpTheme();
setUpCopying();
