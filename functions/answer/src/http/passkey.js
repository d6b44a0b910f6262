// Asks the browser for a passkey, and sends its response with the form. The server wrote the
// options and every message into the page.

/**
 * @param {HTMLButtonElement} button
 * @returns {Promise<Credential | null>}
 */
function ask(button) {
  const options = JSON.parse(button.dataset.options ?? "");
  return "user" in options
    ? navigator.credentials.create({
        publicKey: PublicKeyCredential.parseCreationOptionsFromJSON(options),
      })
    : navigator.credentials.get({
        publicKey: PublicKeyCredential.parseRequestOptionsFromJSON(options),
      });
}

/** @param {string} message The name of one of the paragraph's data attributes. */
function say(message) {
  const paragraph = document.getElementById("passkey-problem");
  if (!paragraph) return;
  paragraph.className = "note bad";
  paragraph.textContent = paragraph.dataset[message] ?? "";
}

addEventListener("submit", async (event) => {
  const button = event.submitter;
  if (!(button instanceof HTMLButtonElement && button.dataset.options)) return;
  event.preventDefault();
  if (!window.PublicKeyCredential?.parseRequestOptionsFromJSON) return say("unsupported");

  button.disabled = true;
  try {
    const field = button.form?.elements.namedItem("credential");
    if (field instanceof HTMLInputElement) field.value = JSON.stringify(await ask(button));
    button.form?.submit();
  } catch (error) {
    say(error instanceof Error && error.name === "InvalidStateError" ? "known" : "cancelled");
  } finally {
    button.disabled = false;
  }
});
