// The generator's chosen files. A file field forgets them at the next choice, so they are held here.

import { drop, keep, recall } from "./memory.js";

const picker = document.querySelector("input[type=file]");
const list = document.getElementById("uploads");
// Bytes in one call of fromCharCode, well under any browser's limit on arguments.
const CHUNK = 8192;

// Each file is its name, and its bytes as one character each, which is what storage can hold.
let files = [];
let reading = Promise.resolve();

export const names = () => files.map((file) => file.name);

// Puts the files into a form's data, once all that were chosen have been read.
export async function addTo(data) {
  if (!picker) return;
  await reading;
  data.delete(picker.name);
  for (const { name, bytes } of files) {
    const content = Uint8Array.from(bytes, (character) => character.charCodeAt(0));
    data.append(picker.name, new File([content], name));
  }
}

// Brings back the kept files, and from then on reports each change, or why a file was not taken.
export function start(onChange, onRefusal) {
  if (!picker) return;
  const kept = JSON.parse(recall("uploads") ?? "[]");
  const found = kept.map((name, index) => ({ name, bytes: recall(`upload ${index}`) }));
  hold(found.filter((file) => file.bytes !== null));

  picker.addEventListener("change", () => {
    for (const file of picker.files) {
      reading = reading.then(() => add(file)).then(onChange, (error) => onRefusal(error.message));
    }
    picker.value = "";
  });
  list.addEventListener("click", ({ target }) => {
    if (!target.matches("button")) return;
    hold(files.filter((_, index) => index !== Number(target.value)));
    picker.focus();
    onChange();
  });
}

export function clear() {
  if (picker) hold([]);
}

async function add(file) {
  const { maxBytes, tooLarge } = document.body.dataset;
  const size = files.reduce((sum, each) => sum + each.bytes.length, file.size);
  if (size > maxBytes) throw new Error(`${file.name} was not added. ${tooLarge}`);
  const content = new Uint8Array(await file.arrayBuffer());
  let bytes = "";
  for (let start = 0; start < content.length; start += CHUNK) {
    bytes += String.fromCharCode(...content.subarray(start, start + CHUNK));
  }
  const isHeld = files.some((each) => each.name === file.name && each.bytes === bytes);
  if (!isHeld) hold([...files, { name: file.name, bytes }]);
}

function hold(wanted) {
  files.forEach((_, index) => drop(`upload ${index}`));
  files = wanted;
  keep("uploads", JSON.stringify(names()));
  files.forEach((file, index) => keep(`upload ${index}`, file.bytes));
  list.replaceChildren(...files.map(row));
}

function row({ name }, index) {
  const item = document.getElementById("upload-row").content.cloneNode(true);
  item.querySelector("span").textContent = name;
  Object.assign(item.querySelector("button"), { value: index, ariaLabel: `Remove ${name}` });
  return item;
}
