// Search the reference while typing. The server ranks the results, as it does for a submitted search.

const field = document.querySelector("[type=search]");
let waiting;

async function search() {
  const query = field.value, url = `?${new URLSearchParams({ q: query })}`;
  const response = await fetch(url).catch(() => null);
  const page = response?.ok && new DOMParser().parseFromString(await response.text(), "text/html");
  if (!page || query !== field.value) return;
  document.querySelector("#catalog").replaceWith(page.querySelector("#catalog"));
  history.replaceState(null, "", url);
}

field.addEventListener("input", () => {
  clearTimeout(waiting);
  waiting = setTimeout(search, 150);
});
