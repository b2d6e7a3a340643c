// What happens around the sending of any form.

const RESEND_AFTER_MS = 10_000;

let sentAt = -Infinity;
addEventListener("pageshow", () => (sentAt = -Infinity));
addEventListener("input", () => (sentAt = -Infinity)); // A download leaves the page where it is.

addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || form.getAttribute("method") !== "post") return;
  if (!navigator.onLine && !("worksOffline" in form.dataset) && !isThisDevice()) {
    event.preventDefault();
    sayNoSignal();
  } else if (event.timeStamp - sentAt < RESEND_AFTER_MS) {
    // A slow line invites a second tap, whose reply would replace one that shows a secret.
    event.preventDefault();
  } else {
    sentAt = event.timeStamp;
  }
});

// A laptop that runs the server itself needs no network.
const isThisDevice = () => ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);

function sayNoSignal() {
  const notice = document.getElementById("no-signal");
  notice.hidden = false;
  notice.scrollIntoView({ block: "center" });
  addEventListener("online", () => (notice.hidden = true), { once: true });
}

// Going back to a page that answered a form would otherwise end in the browser's own error.
if ("posted" in document.body.dataset) history.replaceState(null, "", location.href);
