/** What a pack's console module exports by default. Every part may be left out. */
/** @import {Layout} from "../forms/types.js" */
/** @import {Scene} from "../table/table.js" */
/** @import {LogEvent, State} from "../table/types.js" */
/** @import {Content} from "../ui/dom.js" */

/**
 * @template [Parts={}] the parts of the state that it reads
 * @typedef {object} PackConsole
 * @property {string[]} [styles] style sheets, relative to the module
 * @property {Tab<Parts>[]} [tabs]
 * @property {Record<string, (scene: Scene<Parts>) => boolean>} [beckons] by the name of a tab:
 *   whether something there awaits this member
 * @property {Record<string, (scene: Scene<Parts>, ...about: any[]) => Content>} [sections] by the
 *   place where each is drawn
 * @property {Record<string, Layout>} [forms] by the type of the command
 * @property {Record<string, Kind<Parts>>} [kinds] by the `x-kind` of an argument
 * @property {Record<string, string>} [labels] for arguments, options and keys of the state
 * @property {(state: State & Parts) => Record<string, string>} [labelsFor] those that depend on the table's packs
 * @property {string[]} [good] outcomes to show in green
 * @property {string[]} [bad] outcomes to show in red
 * @property {(event: LogEvent, scene: Scene<Parts>) => string | undefined} [tone] "good", "bad" or
 *   "", for an event whose outcome is not this member's own
 * @property {string[]} [rolls] kinds of roll to filter the record by
 * @property {(event: import("../table/types.js").LogEvent) => boolean} [endsFight] the GM is then
 *   offered to open its secrets
 * @property {Changes} [changes]
 * @property {News<Parts>} [news]
 */

/**
 * @template [Parts={}]
 * @typedef {object} Tab
 * @property {string} name
 * @property {string} [icon]
 * @property {() => {view: (scene: Scene<Parts>) => Content}} page the timeline makes a second one
 * @property {(state: State & Parts) => boolean} [empty] the timeline then leaves it out
 */

/**
 * @template [Parts={}]
 * @typedef {object} Kind things that have ids and names
 * @property {string} key under which the state holds them
 * @property {(state: State & Parts) => Record<string, {name: string}>} all
 * @property {(state: State & Parts, id: string, twin: boolean) => string | false} [about] follows
 *   its name in a picker; `twin` says that another there has the same name
 */

/**
 * @template [Parts={}]
 * @typedef {object} News who is told of the pack's events
 * @property {(scene: Scene<Parts>) => string[]} [mine] the ids of what this member plays: an event
 *   that holds one has happened to them
 * @property {string[]} [everyone] types of event that happen to the whole table
 * @property {string[]} [routine] types of event that are no news
 * @property {(event: LogEvent, scene: Scene<Parts>) => boolean} [lapsed] whether an event has
 *   ceased to be news, as a call does once it is withdrawn
 */

/**
 * @typedef {object} Changes how a list of changes tells the pack's parts
 * @property {(path: string) => boolean} [hidden] it follows from the rest
 * @property {string[]} [unspoken] keys on the way to a value that add nothing to its name
 * @property {string[]} [typed] keys under which people have typed the names, which stay as typed
 * @property {(value: any, path: string, state: State) => string | undefined} [told]
 */
export {};
