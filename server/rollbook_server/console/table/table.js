/**
 * What pages, forms and packs may ask of a table. `LiveTable` implements it, and is built from
 * many of them, so they depend on this type and not on that class.
 */
/** @import {Accepted, Amiss, Rollbook} from "/client/index.js" */
/** @import {Catalog, CommandKind, Pack} from "../forms/catalog.js" */
/** @import {Seat} from "../lobby/seats.js" */
/** @import {Story} from "../log/story.js" */
/** @import {Remote} from "../ui/remote.js" */
/** @import {Json, Preview, Question, State, Viewpoint, Withdrawable} from "./types.js" */

/**
 * One seat at one session.
 * @typedef {object} Table
 * @property {Seat} seat
 * @property {Catalog} catalog
 * @property {string | null} publicUrl
 * @property {Rollbook} client
 * @property {State} state
 * @property {Scene} scene
 * @property {Rollbook["you"]} you
 * @property {number} seq
 * @property {number} connections
 * @property {string} version
 * @property {boolean} isGm
 * @property {boolean} keepsHouse
 * @property {boolean} online
 * @property {boolean} answering
 * @property {boolean} hasSides
 * @property {boolean} mayEnterDice
 * @property {Pack[]} packs
 * @property {CommandKind[]} commands
 * @property {(pack: string | undefined) => boolean} plays
 * @property {(kind: Withdrawable, name: string) => boolean} withdrawn
 * @property {(type: string, given?: Json) => Json} argumentsOf
 * @property {(type: string, args?: Json, giving?: Giving) => Promise<Accepted>} give
 * @property {(name: string) => Remote<any>} remote
 * @property {(path: string, params?: Json) => Remote<Json>} read
 * @property {(name: string, type: string, args: Json) => Remote<Preview>} preview
 * @property {(path: string) => Promise<Blob>} file
 * @property {(path: string, ending: string) => Promise<void>} download
 * @property {Story} story
 * @property {{all: Amiss[], unread: Map<string, Amiss>}} reports
 * @property {{acted: () => void}} news
 * @property {OpenQuestions} questions
 * @property {PendingCommands} outgoing
 */

/**
 * The game as a page shows it: live, or in a replay.
 * @template [Parts={}] the parts of the state that a pack reads
 * @typedef {{table: Table, state: State & Parts, viewpoint?: Viewpoint}} Scene
 */

/**
 * @typedef {object} OpenQuestions
 * @property {Question[]} open
 * @property {(type: string, args: Json, among?: Question[]) => Question | undefined} answeredBy
 * @property {(type: string, args: Json, among: Question[]) => boolean} hasPassed
 * @property {(type: string) => boolean} mayAnswerUnseen
 * @property {(type: string, args: Json) => boolean} isSettling
 * @property {(question: Question, type: string, args: Json) => Json} spelledOut
 *
 * @typedef {object} PendingCommands
 * @property {{letter: Letter}[]} pending
 * @property {(question: string | undefined) => Letter | undefined} answerTo
 * @property {(type: string, args: Json, reason: string) => void} refuse
 *
 * @typedef {object} Letter all that is needed to send it again, unchanged
 * @property {string} id
 * @property {string} type
 * @property {Json} args
 * @property {{dice?: (number | string)[], expect?: number, question?: string}} extras
 * @property {string} words
 * @property {number} time
 *
 * @typedef {object} Giving
 * @property {(number | string)[]} [dice]
 * @property {number} [expect]
 * @property {Question[]} [asked] the questions that were open when its form was opened
 * @property {() => boolean} [watched] whether its form is still there to show a refusal
 */
export {};
