/** The packs that a table plays, each with its console module or else with the plain panel. */
/** @import {Pack} from "../forms/schema.js" */
/** @import {Table} from "../table/table.js" */
/** @import {PackConsole, Tab} from "./types.js" */
import { redraw } from "../ui/screen.js";
import { activate } from "./active.js";
import { fetchModule } from "./fetching.js";
import { guarded, PackFailure } from "./guard.js";
import { plainModule } from "./plain.js";

export class Rules {
  /** Why a pack's module was put aside, by the pack's title. @type {Map<string, string>} */
  failures = new Map();
  /** @type {(Tab & {id: string, pack: string})[]} */
  tabs = [];
  /** @type {Map<string, Promise<void>>} */
  #loading = new Map();
  /** Null for one that has failed. @type {Map<string, PackConsole | null>} */
  #modules = new Map();
  #over = false;

  /** @param {Table} table */
  constructor(table) {
    this.table = table;
  }

  /** Loads the modules of whichever packs are new to the table. */
  async follow() {
    for (const pack of this.table.packs)
      if (!this.#loading.has(pack.id)) this.#loading.set(pack.id, this.#load(pack));
    await Promise.all(this.#loading.values());
  }

  end() {
    this.#over = true;
    activate(new Map());
  }

  /** @param {Pack} pack */
  async #load(pack) {
    try {
      const module = pack.console ? await fetchModule(pack.console) : {};
      this.#modules.set(
        pack.id,
        guarded(module, (error) => this.#fail(pack, error)),
      );
      this.#arrange();
    } catch (error) {
      this.#fail(pack, error);
    }
  }

  /** @param {Pack} pack @param {unknown} error */
  #fail({ id, title }, error) {
    if (this.#modules.get(id) !== null) {
      console.error(`The console module of the pack ${id} has failed.`, error);
      this.failures.set(title, error instanceof Error ? error.message : String(error));
      this.#modules.set(id, null);
      this.#arrange();
    }
    return new PackFailure(`The console’s part for ${title} has failed. Try again without it.`);
  }

  #arrange() {
    if (this.#over) return;
    /** @type {Map<string, PackConsole>} */
    const active = new Map();
    /** @type {string[]} */
    const aside = [];
    this.tabs = [];
    for (const pack of this.table.packs.filter(({ id }) => this.#modules.has(id))) {
      const loaded = this.#modules.get(pack.id);
      // Its sections would have no page to be drawn on.
      const failed = !loaded || pack.requires.some((id) => aside.includes(id));
      if (failed) aside.push(pack.id);
      const own = failed ? {} : loaded;
      const module = own.tabs || own.sections ? own : { ...own, ...plainModule(pack) };
      active.set(pack.id, module);
      for (const tab of module.tabs ?? [])
        this.tabs.push({ ...tab, id: `${pack.id}/${tab.name}`, pack: pack.id });
    }
    activate(active, this.table);
    redraw();
  }
}
