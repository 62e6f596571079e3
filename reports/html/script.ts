import { createHash } from "node:crypto";
import { html, type Markup } from "./markup.js";

/** Opens the card that a link leads to, filters the cards, and gives each command a button that copies it. */
export const SCRIPT: Markup = html`<script>
const all = (selector) => [...document.querySelectorAll(selector)];
const form = document.querySelector(".filters");
const filter = () => {
  const choices = form ? [...new FormData(form)].filter(([, value]) => value) : [];
  for (const card of all(".card")) card.hidden = choices.some(([name, value]) => card.dataset[name] !== value);
  for (const section of all("section:has(.card)")) section.hidden = !section.querySelector(".card:not([hidden])");
};
const follow = () => {
  const card = document.getElementById(location.hash.slice(1));
  if (!card) return;
  form?.reset();
  filter();
  card.open = true;
  card.scrollIntoView();
};
if (form) Object.assign(form, { hidden: false, onchange: filter });
addEventListener("hashchange", follow);
follow();
for (const command of all(".command")) {
  const button = Object.assign(document.createElement("button"), { type: "button", textContent: "Copy" });
  button.onclick = () => {
    getSelection().selectAllChildren(command);
    navigator.clipboard?.writeText(command.textContent).then(() => (button.textContent = "Copied"));
  };
  button.onblur = () => (button.textContent = "Copy");
  command.after(button);
}
</script>`;

/** By this the page's policy lets that script run, and no other. */
export const SCRIPT_HASH: string = `sha256-${createHash("sha256").update(SCRIPT.source.slice("<script>".length, -"</script>".length)).digest("base64")}`;
