// Copying and printing generated text. The Download link beside the buttons holds the text.

async function copy(button) {
  const { href } = button.parentElement.querySelector("a[download]");
  const text = decodeURIComponent(href.slice(href.indexOf(",") + 1));
  button.parentElement.querySelector("[role=status]").textContent = await navigator.clipboard
    .writeText(text)
    .then(() => "Copied.", () => "The browser would not copy it. Use Download.");
}

document.addEventListener("click", ({ target }) => {
  if (target.id === "copy") copy(target);
  if (target.id === "print") print();
});
