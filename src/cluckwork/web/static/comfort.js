// Small comforts. Every page works without them.

const texts = document.getElementById("script-texts")?.dataset;
const each = (selector, act, within = document) => within.querySelectorAll(selector).forEach(act);

each("[data-print]", (button) => {
  button.hidden = false;
  button.onclick = () => print();
});

if (matchMedia("(min-width: 48rem)").matches) each(".filters", (filters) => (filters.open = true));

// A table that is wider than the screen scrolls, which a keyboard can do only if it has the focus.
each(".card:has(table)", (card) => {
  if (card.scrollWidth > card.clientWidth) card.tabIndex = 0;
});

each("[list=customer-names]", (input) => {
  let pause;
  async function suggest(search) {
    const reply = await fetch(`/customers/names?${new URLSearchParams({ search, limit: 10 })}`);
    if (!reply.ok || reply.redirected || search !== input.value.trim()) return;
    const names = new Set(await reply.json());
    input.list.replaceChildren(...[...names].map((name) => new Option(name)));
  }
  input.oninput = () => {
    clearTimeout(pause);
    if (input.value.trim()) pause = setTimeout(suggest, 150, input.value.trim());
  };
});

each("[value=add_line]", (add) => {
  const form = add.form;
  const empty = (line) => {
    each("input, select", (field) => (field.value = ""), line);
    each("[aria-invalid]", (field) => field.removeAttribute("aria-invalid"), line);
    each(".wrong", (problem) => problem.remove(), line);
  };
  const linesChanged = () => {
    each(".line", (line, at) => (line.ariaLabel = `${texts.line} ${at + 1}`));
    each("output", (total) => (total.value = ""), form);
  };
  add.type = "button";
  add.onclick = () => {
    const last = [...form.querySelectorAll(".line")].at(-1);
    const line = last.cloneNode(true);
    empty(line);
    last.after(line);
    linesChanged();
    line.querySelector("select").focus();
  };
  each("[data-remove-line]", (button) => (button.hidden = false));
  form.addEventListener("click", ({ target }) => {
    if (!target.matches("[data-remove-line]")) return;
    if (form.querySelectorAll(".line").length > 1) target.closest(".line").remove();
    else empty(target.closest(".line"));
    linesChanged();
  });
  form.addEventListener("input", ({ target }) => {
    if (target.closest(".line") || target.name === "discount_percent") linesChanged();
  });
});

each("[data-eggs-counted]", (total) => {
  function count() {
    const fields = new FormData(total.form);
    const sum = (...names) =>
      names.flatMap((name) => fields.getAll(name)).reduce((all, n) => all + (Number(n.replace(/\D/g, "")) || 0), 0);
    const packed = Number(total.form.pack.selectedOptions[0]?.dataset.eggs ?? 0);
    total.value = sum("packs") * packed + sum("loose", "cracked", "dirty", "discarded");
  }
  total.form.addEventListener("input", count);
  total.parentElement.hidden = false;
  count();
});
