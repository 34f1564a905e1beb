/** Loads the console module of each pack that a table plays, or else gives it the default page. */
/** @import {Pack} from "../forms/catalog.js" */
/** @import {Table} from "../table/table.js" */
/** @import {PackConsole, Tab} from "./types.js" */
import { redraw } from "../ui/screen.js";
import { plainModule } from "./default-page.js";
import { guarded, PackFailure } from "./error-guard.js";
import { activate } from "./registry.js";

const PATIENCE_MS = 15_000;

/** @type {(value: any) => boolean} */
const isRecord = (value) => Boolean(value) && Object.getPrototypeOf(value) === Object.prototype;
/** @type {(type: string) => (value: unknown) => boolean} */
const is = (type) => (value) => typeof value === type;
/** @type {(fits: (each: any) => boolean) => (value: any) => boolean} */
const listOf = (fits) => (value) => Array.isArray(value) && value.every(fits);
/** @type {(fits: (each: any) => boolean) => (value: any) => boolean} */
const recordOf = (fits) => (value) => isRecord(value) && Object.values(value).every(fits);

/** @type {Record<keyof PackConsole, [string, (value: any) => boolean]>} */
const SHAPES = {
  styles: ["a list of file names", listOf(is("string"))],
  tabs: [
    "a list of {name, page}",
    listOf((tab) => is("string")(tab?.name) && is("function")(tab.page)),
  ],
  beckons: ["an object of functions", recordOf(is("function"))],
  sections: ["an object of functions", recordOf(is("function"))],
  forms: ["an object of layouts", recordOf(isRecord)],
  kinds: ["an object of {key, all}", recordOf((kind) => is("function")(kind?.all))],
  labels: ["an object of strings", recordOf(is("string"))],
  labelsFor: ["a function", is("function")],
  good: ["a list of strings", listOf(is("string"))],
  bad: ["a list of strings", listOf(is("string"))],
  tone: ["a function", is("function")],
  rolls: ["a list of strings", listOf(is("string"))],
  endsFight: ["a function", is("function")],
  changes: ["an object", isRecord],
  news: ["an object", isRecord],
};

/** @param {any} module @returns {PackConsole} */
function checked(module) {
  if (!isRecord(module)) throw new TypeError("Its default export must be an object.");
  for (const [part, value] of Object.entries(module)) {
    const shape = Object.entries(SHAPES).find(([name]) => name === part)?.[1];
    if (!shape) throw new TypeError(`“${part}” is not one of ${Object.keys(SHAPES).join(", ")}.`);
    if (!shape[1](value)) throw new TypeError(`“${part}” must be ${shape[0]}.`);
  }
  return module;
}

/** A sheet stays once it is there, for the next table that needs it. @param {URL} address */
function addStyles({ href }) {
  if ([...document.styleSheets].some((sheet) => sheet.href === href)) return;
  const link = Object.assign(document.createElement("link"), { rel: "stylesheet", href });
  return new Promise((resolve, reject) => {
    link.onload = resolve;
    link.onerror = () => (link.remove(), reject(new Error(`${href} could not be fetched.`)));
    document.head.append(link);
  });
}

/** @param {string} path */
async function fetchAll(path) {
  const address = new URL(path, location.origin);
  const module = checked((await import(address.href)).default);
  await Promise.all((module.styles ?? []).map((name) => addStyles(new URL(name, address))));
  return module;
}

/** @param {string} path @returns {Promise<PackConsole>} */
function fetchModule(path) {
  return new Promise((resolve, reject) => {
    fetchAll(path).then(resolve, reject);
    setTimeout(() => reject(new Error("It took too long to load.")), PATIENCE_MS);
  });
}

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
