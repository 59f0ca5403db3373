// @ts-check
// Filters and sorts the table of records. The page reads in full without this script.
"use strict";

const COLUMN = { run: 0, mode: 1, class: 2, case: 3, time: 4, outcome: 5, cause: 6 };

/** @type {(row: HTMLTableRowElement, column: number) => string} */
const textOf = (row, column) => row.cells[column].textContent ?? "";

/**
 * @param {HTMLFormElement} form
 * @param {HTMLTableRowElement[]} rows
 */
function enableFilters(form, rows) {
  /** @type {(name: string) => HTMLInputElement} */
  const field = (name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name));
  const status = /** @type {HTMLOutputElement} */ (form.querySelector("output"));

  /**
   * A link can ask for two modes or for one exact case, which the form has no field for.
   * @param {string[]} [modes]
   * @param {string} [exactCase]
   */
  function apply(modes = [], exactCase) {
    const search = field("search").value.toLowerCase();
    /** @type {(row: HTMLTableRowElement, name: "run" | "mode" | "class") => boolean} */
    const isChosen = (row, name) => ["", textOf(row, COLUMN[name])].includes(field(name).value);
    for (const row of rows) {
      const words = `${textOf(row, COLUMN.case)} ${textOf(row, COLUMN.cause)}`.toLowerCase();
      row.hidden = !(
        isChosen(row, "run") &&
        isChosen(row, "mode") &&
        isChosen(row, "class") &&
        textOf(row, COLUMN.outcome).includes(field("outcome").value) &&
        (modes.length === 0 || modes.includes(textOf(row, COLUMN.mode))) &&
        (exactCase === undefined ? words.includes(search) : textOf(row, COLUMN.case) === exactCase)
      );
    }
    const shown = rows.filter((row) => !row.hidden).length;
    const pair = modes.length > 1 ? `, in ${modes.join(" and ")}` : "";
    status.textContent = `${shown} of ${rows.length} ${status.dataset.of}${pair}`;
  }

  form.addEventListener("input", () => apply());
  form.addEventListener("submit", (event) => event.preventDefault());
  // The fields are cleared only after this event.
  form.addEventListener("reset", () => setTimeout(apply));
  document.addEventListener("click", (event) => {
    const link = event.target instanceof Element ? event.target.closest("a[data-run]") : null;
    if (!(link instanceof HTMLElement)) return;
    const modes = [link.dataset.mode1, link.dataset.mode2].filter((mode) => mode !== undefined);
    field("run").value = link.dataset.run ?? "";
    field("mode").value = modes.length === 1 ? modes[0] : "";
    field("class").value = link.dataset.class ?? "";
    field("outcome").value = "";
    field("search").value = link.dataset.case ?? "";
    apply(modes, link.dataset.case);
  });
  form.hidden = false;
  apply();
}

/**
 * @param {HTMLTableElement} table
 * @param {HTMLTableRowElement[]} rows
 */
function enableSorting(table, rows) {
  const heads = Array.from(table.rows[0].cells);
  const collator = new Intl.Collator("en", { numeric: true });
  /** @type {(row: HTMLTableRowElement) => number} */
  const timeOf = (row) => Number(textOf(row, COLUMN.time).replaceAll(",", "") || -1);
  heads.forEach((head, column) => {
    const button = document.createElement("button");
    button.append(...head.childNodes);
    head.append(button);
    button.addEventListener("click", () => {
      const sign = head.ariaSort === "ascending" ? -1 : 1;
      heads.forEach((other) => other.removeAttribute("aria-sort"));
      head.ariaSort = sign > 0 ? "ascending" : "descending";
      /** @type {(a: HTMLTableRowElement, b: HTMLTableRowElement) => number} */
      const order = (a, b) =>
        column === COLUMN.time ? timeOf(a) - timeOf(b) : collator.compare(textOf(a, column), textOf(b, column));
      table.tBodies[0].append(...rows.sort((a, b) => sign * order(a, b)));
    });
  });
}

const recordFilter = document.getElementById("record-filter");
const recordTable = document.getElementById("record-table");
if (recordFilter instanceof HTMLFormElement && recordTable instanceof HTMLTableElement) {
  const rows = Array.from(recordTable.tBodies[0].rows);
  enableFilters(recordFilter, rows);
  enableSorting(recordTable, rows);
}
