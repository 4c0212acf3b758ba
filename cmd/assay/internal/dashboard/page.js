const query = new URLSearchParams(location.search);

// A report has every page, so it opens the one that a link made for the server names.
if (query.has("contract") && !location.hash) {
  const keys = ["contract", "server", "check", "window"];
  const pages = [...document.querySelectorAll(".page + .page")];
  const page = pages.find((page) => keys.every((key) => (page.dataset[key] ?? "") === (query.get(key) ?? "")));
  if (page) location.replace("#" + page.id);
}

const filter = document.getElementById("filter");
if (filter) {
  const [q, owner, state] = ["q", "owner", "state"].map((name) => filter.querySelector(`[name=${name}]`));
  const rows = [...document.querySelectorAll("#overview .row")];
  const lists = [...document.querySelectorAll("#overview .listing")];
  const apply = () => {
    const words = q.value.toLowerCase().split(/\s+/);
    for (const row of rows) {
      const text = row.dataset.text.toLowerCase();
      const chosen = [owner, state].every((menu) => !menu.value || menu.value === row.dataset[menu.name]);
      row.hidden = !chosen || !words.every((word) => text.includes(word));
    }
    for (const list of lists) list.hidden = !list.querySelector(".row:not([hidden])");
    const shown = rows.filter((row) => !row.hidden).length;
    document.getElementById("count").textContent = q.value || owner.value || state.value ? `${shown} of ${rows.length} shown` : "";
    document.getElementById("no-match").hidden = shown > 0;
  };
  for (const field of [q, owner, state]) {
    const value = query.get(field.name) ?? "";
    // A link may name an owner who has no contract now. It must show none, not all.
    if (field.options && ![...field.options].some((option) => option.value === value)) field.add(new Option(value, value));
    field.value = value;
  }
  filter.addEventListener("input", () => {
    const chosen = new URLSearchParams([q, owner, state].filter((field) => field.value).map((field) => [field.name, field.value]));
    history.replaceState(null, "", location.pathname + (String(chosen) && "?" + chosen) + location.hash);
    apply();
  });
  filter.hidden = false;
  apply();
}
