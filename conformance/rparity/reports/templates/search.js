{
  // Keep the rows of the table above that hold every word typed. Without scripts, the box stays hidden.
  const table = document.currentScript.previousElementSibling, box = table.previousElementSibling;
  const rows = [...table.querySelectorAll("tbody tr")];
  box.hidden = false;
  box.querySelector("input").addEventListener("input", ({target}) => {
    const words = target.value.toLowerCase().split(/\s+/);
    for (const row of rows) {
      const text = [...row.cells].map(cell => cell.textContent).join(" ").toLowerCase();
      row.hidden = !words.every(word => text.includes(word));
    }
    box.querySelector("output").value = `${rows.filter(row => !row.hidden).length} of ${rows.length}`;
  });
}
