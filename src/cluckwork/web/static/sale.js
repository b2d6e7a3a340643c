// Keeps a sale's total, and the customer's credit, up to date. The form works without it.

const form = document.querySelector("form:has(.line)");
const NOT_SENT = ["csrf_token", "form_key", "note", "discount_note"];
let asked = 0;

function showFlocks() {
  for (const line of form.querySelectorAll(".line")) {
    const birds = line.querySelector("[data-other-goods]");
    if (!birds) continue;
    const product = line.querySelector("[name=product]").value;
    birds.hidden = !birds.dataset.otherGoods.split(" ").includes(product);
    if (birds.hidden) birds.querySelector("select").value = "";
  }
}

async function showQuote() {
  const quote = document.getElementById("quote");
  if (!quote) return;
  const mine = ++asked;
  const fields = new URLSearchParams(new FormData(form));
  NOT_SENT.forEach((name) => fields.delete(name));
  const html = await fetch(`${location.pathname}?${fields}`)
    .then((reply) => reply.text())
    .catch(() => "");
  const fresh = new DOMParser().parseFromString(html, "text/html").getElementById("quote");
  if (mine === asked) quote.replaceChildren(...(fresh?.children ?? []));
}

form.addEventListener("change", ({ target }) => {
  showFlocks();
  if (!target.name.startsWith("payment.")) showQuote();
});
form.addEventListener("click", ({ target }) => {
  if (!target.matches("[data-remove-line], [value=add_line]")) return;
  showFlocks();
  showQuote();
});
showFlocks();
