// A new page would forget the chosen file, so the preview replaces only the part below it.

const form = document.getElementById("import");
const outcome = document.getElementById("outcome");
const remove = (selector) => outcome.querySelectorAll(selector).forEach((each) => each.remove());

// What was previewed is no longer what would be imported.
form.onchange = ({ target }) => {
  remove(outcome.contains(target) ? "[data-result]" : "[data-result], [data-of-this-file]");
};

form.onsubmit = async (event) => {
  event.preventDefault();
  const body = new FormData(form, event.submitter);
  const progress = Object.assign(document.createElement("p"), { className: "notice" });
  remove("[data-result]");
  progress.dataset.result = "";
  progress.textContent = form.dataset.reading;
  outcome.prepend(progress);
  const html = await fetch(location.pathname, { method: "POST", body })
    .then((reply) => reply.text())
    .catch(() => "");
  const page = new DOMParser().parseFromString(html, "text/html");
  const answer = page.getElementById("outcome");
  if (answer) {
    outcome.replaceChildren(...answer.children);
    return outcome.scrollIntoView();
  }
  progress.classList.add("bad");
  progress.textContent = page.querySelector("[role=alert]")?.textContent ?? form.dataset.lost;
};
