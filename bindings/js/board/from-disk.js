// Browsers run no modules from the disk, so this plain script is all that runs there.

if (location.protocol === "file:") {
  /** @type {HTMLElement} */ (document.getElementById("status")).textContent =
    "Browsers do not run this page from the disk. Copy its folder to a web host, or run " +
    "“python3 -m http.server --bind 127.0.0.1” in that folder and open http://127.0.0.1:8000/.";
}
