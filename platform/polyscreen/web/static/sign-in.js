// Trades the token for a cookie, so that it never stands in a URL.

const form = document.querySelector("form");

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const request = {
    method: "POST",
    headers: { Authorization: `Bearer ${form.token.value.trim()}` },
  };
  const response = await fetch("/api/session", request).catch(() => null);
  if (response?.ok) location.reload();
  else form.querySelector(".problem").hidden = false;
});
