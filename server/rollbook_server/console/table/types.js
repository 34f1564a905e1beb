/**
 * What the console reads of the server's answers. /openapi.json has them in full.
 *
 * @typedef {Record<string, any>} Json
 * @typedef {{id: string, name: string, role: string, side: string | null, active: boolean}} Member
 * @typedef {{source: string, value: number}} Modifier
 * @typedef {{type: string, label: string, args: Json, choose: Record<string, (string | number)[]>}} Move
 * @typedef {{id: string, text: string, commands: string[], args: Json, yours: boolean}} Question
 * @typedef {{commands: string[], characters: Record<string, string[]>, moves: Move[], questions?: Question[]}} Actions
 *
 * @typedef {{seq: number, roll: number | null, member: string, reason: string, opened_at: number, ruling: string | null, note: string | null, remedy: string | null}} Dispute
 *
 * @typedef {{member: string, command: string, args: Json}} Proposal
 *
 * @typedef {Kernel & Json} State each pack adds its parts
 * @typedef {object} Kernel
 * @property {string[]} packs
 * @property {Record<Withdrawable, string[]> & {arguments: Record<string, string[]>}} [withdrawn]
 * @property {Json} options
 * @property {Record<string, Member>} members
 * @property {Dispute[]} disputes
 * @property {Record<string, number>} bookmarks
 * @property {{number: number, title: string, at: number}[]} evenings
 * @property {Record<string, {id: string, name: string, members: string[], shut_out: string[]}>} apps
 * @property {{invited: string[]}} [for_two]
 * @property {Proposal} [proposal]
 * @property {number} [shared_log]
 * @property {Actions} actions
 *
 * @typedef {{seq: number, sealed?: boolean, time: string, member: string, command: string, type: string, data: Json, text: string, undone?: boolean, retold?: boolean}} LogEvent a sealed one has only its `seq`
 * @typedef {{seq: number, time: string, evening: number, member: string, by: string, command: string, type: string | null, text: string, changed: boolean, events: LogEvent[], marks: string[], revises: number | null, notice: string | null, undone: boolean, sealed_rolls: number[], app_name?: string}} StoryItem
 * @typedef {{path: string, before?: unknown, after?: unknown}} Difference
 * @typedef {{seq: number, text: string, seen_by: string[]}} Seen
 * @typedef {{at?: number, as?: string}} Viewpoint a past line, and whose eyes are borrowed
 *
 * @typedef {object} Preview
 * @property {Record<string, string>} [odds]
 * @property {Record<string, Record<string, string>>} [targets]
 * @property {{text: string, tone: string, chance: string}[]} [prospects]
 * @property {Record<string, string>} [saves]
 * @property {boolean} [assumed]
 * @property {string[]} [consequences]
 * @property {string} [reading]
 * @property {{op: string, path: string, value?: unknown}[]} [patch]
 * @property {{seq: number, member: string, type: string, message: string}[]} [dropped]
 * @property {Seen[]} [seen]
 * @property {boolean} [needs_dice]
 * @property {{seq: number, by: string, type: string, told: string[]}} [command]
 * @property {number[]} [faces]
 * @property {number} [retold]
 * @property {number} [kept]
 * @property {number} [undecided]
 * @property {boolean} [unchanged]
 * @property {number[]} [uncorrects]
 * @property {number} [opened_deal]
 * @property {string} [warning]
 * @property {{who: string, purpose: string, sides: number[], fate?: number[]}[]} [rolls]
 * @property {number[]} [unused_dice]
 * @property {Json} [opens]
 * @property {boolean} [needs_agreement]
 */
/** @typedef {"features" | "packs" | "commands" | "options"} Withdrawable */
export {};
