// What a page keeps across a reload or Back. It is in the tab's session storage, so it is never
// in the address, and goes when the tab is closed.

const prefix = `${location.pathname} `;
const lost = new Set();

// The text kept under this name, or null.
export function recall(name) {
  try {
    return sessionStorage.getItem(prefix + name);
  } catch {
    return null; // The browser is set to keep nothing for sites.
  }
}

// Keeps a text, or warns on the page that the browser has no room for it.
export function keep(name, text) {
  drop(name);
  try {
    sessionStorage.setItem(prefix + name, text);
  } catch {
    lost.add(name);
  }
  warn();
}

export function drop(name) {
  if (recall(name) !== null) sessionStorage.removeItem(prefix + name);
  lost.delete(name);
  warn();
}

function warn() {
  document.getElementById("unkept").hidden = !lost.size;
}
