// Generated from the server's schemas by `python3 dev.py types`. Do not edit.

export type Schema = Commands | Events | View;

export interface Commands {
  AddBookmark: AddBookmark;
  AddNote: AddNote;
  AdjustPowerPoints: AdjustPowerPoints;
  AnswerCall: AnswerCall;
  ApplyDamage: ApplyDamage;
  AskForCheck: AskForCheck;
  AssignSide: AssignSide;
  Attack: Attack;
  BeginEvening: BeginEvening;
  Bid: Bid;
  CallForInitiative: CallForInitiative;
  CancelAttack: CancelAttack;
  CancelCall: CancelCall;
  CastPower: CastPower;
  CastSpell: CastSpell;
  ClearCondition: ClearCondition;
  CloseCombat: CloseCombat;
  Correct: Correct;
  CreateCharacter: CreateCharacter;
  DaemonicAttack: DaemonicAttack;
  DealWarpCards: DealWarpCards;
  Defend: Defend;
  DefineArmy: DefineArmy;
  DefineItem: DefineItem;
  DefinePower: DefinePower;
  DefineSpell: DefineSpell;
  DefineTemplate: DefineTemplate;
  DeployArmy: DeployArmy;
  DeployUnit: DeployUnit;
  DestroyPower: DestroyPower;
  DropProposal: DropProposal;
  EditCharacter: EditCharacter;
  EditPower: EditPower;
  EditSpell: EditSpell;
  EditUnit: EditUnit;
  EnablePack: EnablePack;
  EndBattle: EndBattle;
  EndConstantPower: EndConstantPower;
  EndEncounter: EndEncounter;
  EndLoan: EndLoan;
  EndTurn: EndTurn;
  EnergyDrain: EnergyDrain;
  FinishDeploying: FinishDeploying;
  ForgetAttack: ForgetAttack;
  GiveItem: GiveItem;
  HandOverCharacter: HandOverCharacter;
  Heal: Heal;
  HideCharacter: HideCharacter;
  ImportLibrary: ImportLibrary;
  ImportRoster: ImportRoster;
  JoinEncounter: JoinEncounter;
  LeaveEncounter: LeaveEncounter;
  LendCharacter: LendCharacter;
  MoveInOrder: MoveInOrder;
  MoveUnit: MoveUnit;
  MoveUnits: MoveUnits;
  NextRound: NextRound;
  NextTurn: NextTurn;
  Nullify: Nullify;
  OpenDispute: OpenDispute;
  OpenSecrets: OpenSecrets;
  Override: Override;
  Pass: Pass;
  PassItem: PassItem;
  PassTime: PassTime;
  Propose: Propose;
  PsychicDuel: PsychicDuel;
  Redo: Redo;
  Reflect: Reflect;
  Rematch: Rematch;
  RemoveArmy: RemoveArmy;
  RemoveBookmark: RemoveBookmark;
  RemoveCounter: RemoveCounter;
  RemoveItem: RemoveItem;
  RemoveModifier: RemoveModifier;
  RemovePower: RemovePower;
  RemoveSpell: RemoveSpell;
  RemoveTemplate: RemoveTemplate;
  RemoveUnit: RemoveUnit;
  RenameMember: RenameMember;
  RenameSession: RenameSession;
  RetireCharacter: RetireCharacter;
  RevealCharacter: RevealCharacter;
  RevealRoll: RevealRoll;
  RollCheck: RollCheck;
  RollDice: RollDice;
  RollInitiative: RollInitiative;
  RuleOnDispute: RuleOnDispute;
  SaveArmy: SaveArmy;
  SaveAttack: SaveAttack;
  SetCondition: SetCondition;
  SetCounter: SetCounter;
  SetDefaultDefence: SetDefaultDefence;
  SetModifier: SetModifier;
  SetNotes: SetNotes;
  SetOptions: SetOptions;
  SetStatus: SetStatus;
  SetUpBattle: SetUpBattle;
  SettleBlindSave: SettleBlindSave;
  ShareLog: ShareLog;
  Spawn: Spawn;
  StoreForce: StoreForce;
  TakeItem: TakeItem;
  Thwart: Thwart;
  Undo: Undo;
  UndoKeepingCorrections: UndoKeepingCorrections;
  UseItem: UseItem;
  VeilCharacter: VeilCharacter;
}
/**
 * Names a position in the log, the present one by default. A name in use is moved.
 */
export interface AddBookmark {
  name: string;
  at?: number | null;
}
/**
 * Writes a note in the log. With `to` it is a whisper, which the GM can always read. With a `character` that the giver plays, it is spoken in character. Only those who know of a hidden one hear it.
 */
export interface AddNote {
  text: string;
  to?: string[] | null;
  character?: string | null;
}
/**
 * Changes power points `by` an amount, or sets them `to` one, between 0 and the maximum. Whoever falls to 0 is knocked out.
 */
export interface AdjustPowerPoints {
  target?: string | null;
  targets?: string[];
  by?: number | null;
  to?: number | null;
}
/**
 * Makes a roll that the GM has called for, by default the oldest asked of this character.
 */
export interface AnswerCall {
  character: string;
  call?: string | null;
}
/**
 * Takes damage off hit points, once any protection that the game gives is used up. `amount` is a number or dice, which are rolled once for all the targets. Dice with a term, as in `1d6*Level`, are rolled for each.
 */
export interface ApplyDamage {
  target?: string | null;
  targets?: string[];
  amount: number | string;
  direct?: boolean;
}
/**
 * Takes what RollCheck does, and asks each character's player to roll it with AnswerCall. Those that no player plays roll at once. If it is `blind`, only the GM learns the number needed and the result, and what a fear or coma save does to the sheet waits for SettleBlindSave.
 */
export interface AskForCheck {
  character?: string;
  check:
    | "charm"
    | "coma"
    | "custom"
    | "fear"
    | "impress"
    | "intimidate"
    | "magic"
    | "poison"
    | "psi"
    | "skill"
    | "statistic"
    | "trust";
  skill?: string | null;
  statistic?: ("iq" | "luck" | "ma" | "me" | "pb" | "pe" | "per" | "pp" | "ps" | "spd") | null;
  horror_factor?: number | null;
  strength?: number | null;
  medical_level?:
    | number
    | (
        | "clinic"
        | "doctor"
        | "hospital"
        | "major hospital"
        | "major_hospital"
        | "nurse"
        | "unskilled"
      )
    | null;
  opponent?: string | null;
  opponent_modifiers?: Modifier[];
  modifiers?: Modifier[];
  secret?: boolean;
  targets?: string[];
  expression?: string | null;
  comparison?: ("at_least" | "at_most" | "over" | "under") | null;
  target?: number | null;
  label?: string | null;
  blind?: boolean;
}
export interface Modifier {
  source: string;
  value: number;
}
/**
 * Puts a player on a side, or on none. They see that side's hand from then on. At a table for two, whoever had that side gets the other's.
 */
export interface AssignSide {
  member: string;
  side?: string | null;
}
/**
 * Strikes with d20 + P.P. bonus + modifiers: 5 hits, or 11 with a `location`. A hit awaits the target's Defend, unless that one is surprised, afraid or unable to act. `using` names a saved attack, which the other arguments add to or replace. Several targets share the roll. With `end_turn`, the attacker's turn then passes on.
 */
export interface Attack {
  attacker: string;
  target?: string | null;
  targets?: string[];
  damage?: number | string | null;
  using?: string | null;
  ranged?: boolean | null;
  location?: string | null;
  location_modifier?: number;
  surprise?: boolean;
  direct?: boolean;
  modifiers?: Modifier[];
  end_turn?: boolean;
}
/**
 * Starts the next evening of the campaign. They are numbered from 1.
 */
export interface BeginEvening {
  title: string;
}
/**
 * Bids a number of force cards, or "ultimate": openly in answer to a duel, and in secret after Destroy Power, where the two sides bid in either order. The last bid rolls the dice, and its outcome is that of the challenger or the destroyer. A preview counts a bid that its asker cannot know as 0.
 */
export interface Bid {
  side: string;
  force?: number | "ultimate";
}
/**
 * Like RollInitiative, but each player is asked to roll their own with AnswerCall, and takes their place then. The GM's characters, and those in a `group`, roll at once. The first turn begins when no call is left for anyone in sight.
 */
export interface CallForInitiative {
  combatants: Entrant[];
}
export interface Entrant {
  character: string;
  modifiers?: Modifier[];
  group?: string | null;
}
/**
 * Withdraws a hit that awaits a defence, by default the oldest on this character.
 */
export interface CancelAttack {
  character: string;
  attack?: string | null;
}
/**
 * Withdraws a call for a roll, by default the oldest asked of this character.
 */
export interface CancelCall {
  character: string;
  call?: string | null;
}
/**
 * Casts a power at a unit in its range, with a number of force cards or "ultimate". The other side then thwarts or passes. A preview gives the odds of activation if it passes.
 */
export interface CastPower {
  psyker: string;
  power: string;
  target: string;
  force?: number | "ultimate";
}
/**
 * Casts a spell or uses a psy-power: d100 under the proficiency, helped by Power and by `extra_points`, hindered by a victim's Stress. The points are paid either way, and spending the last one knocks the caster out. The spell's `aim` says what it may be cast on, and one for `self` needs no target. Several targets share one payment and one roll. One who is `willing` is no victim. A player may say that of their own characters, and of another player's if the spell neither harms nor allows a save.
 */
export interface CastSpell {
  caster: string;
  spell: string;
  target?: string | null;
  targets?: string[];
  willing?: boolean;
  extra_points?: number;
  modifiers?: Modifier[];
}
/**
 * Ends a condition, for each of the targets that has it.
 */
export interface ClearCondition {
  target?: string | null;
  targets?: string[];
  condition: string;
}
/**
 * Two units roll 2d6 + combat + stored force, and the lower is removed. A unit attacks once a turn, and not during deployment or while a cast or a bid is open. The players judge contact.
 */
export interface CloseCombat {
  attacker: string;
  defender: string;
}
/**
 * Gives an old command again with `args` merged over its own, or with other `faces` for those that were entered from real dice, or drops it. Every later command is decided again with the dice and cards that it had.
 */
export interface Correct {
  command: string;
  member?: string | null;
  args?: {
    [k: string]: any;
  } | null;
  drop?: boolean;
  accept_dropped?: boolean;
  faces?: (number | ("+" | "-" | "0" | "−"))[] | null;
}
/**
 * Adds a character. An attribute that is left out has the game's usual score, or with `roll_attributes` is rolled. Hit points that are left out are the game's usual ones too. A pool such as `hp`, written as "12/20", is 12 out of 20. `copies` makes that many, as `goblin-1`, `goblin-2` and so on from the last that the table has seen, each with its own rolls. Hidden copies get letters in their ids, and their numbers when they come into sight. With the option `players_keep_sheets`, a player may make their own.
 */
export interface CreateCharacter {
  character: string;
  name: string;
  owner?: string | null;
  attributes?: {
    [k: string]: number;
  };
  hp?: number | string | null;
  sdc?: number | string;
  power_points?: number;
  skills?: {
    [k: string]: number;
  };
  spells?: {
    [k: string]: number;
  };
  psychic?: "major" | "master" | "minor" | "none";
  hidden?: boolean;
  veiled?: boolean;
  object?: boolean;
  attacks?: {
    [k: string]: SavedAttack;
  };
  modifiers?: StandingModifier[];
  roll_attributes?: boolean;
  copies?: number | null;
  counters?: {
    [k: string]: number | Counter;
  };
  items?: {
    [k: string]: number | Item;
  };
  notes?: string | null;
  gm_notes?: string | null;
  actions?: number;
  default_defence?: ("dodge" | "none" | "parry") | null;
}
export interface SavedAttack {
  damage: number | string;
  ranged?: boolean;
  modifiers?: Modifier[];
  spends?: string | null;
  effect?: Effect | null;
  declared_effect?: boolean;
}
export interface Effect {
  damage?: number | string | null;
  heal?: number | string | null;
  condition?: string | null;
  minutes?: number | string | null;
  psi_save?: boolean;
  save_modifier?: number;
  direct?: boolean;
  seconds?: number | string | null;
  modifiers?: ConditionModifier[];
  sdc?: number | string | null;
  helpless?: boolean;
  damage_each_round?: number | string | null;
  heal_each_round?: number | string | null;
  cures?: string[];
  save?: Save | null;
  drains?: boolean;
  power_points?: number | string | null;
}
export interface ConditionModifier {
  value: number;
  applies_to: (
    | "cast"
    | "charm"
    | "coma"
    | "damage"
    | "dodge"
    | "fear"
    | "incoming_strike"
    | "initiative"
    | "intimidate"
    | "magic"
    | "melee_damage"
    | "melee_strike"
    | "parry"
    | "poison"
    | "psi"
    | "ranged_damage"
    | "ranged_strike"
    | "skill"
    | "statistic"
    | "strike"
  )[];
}
export interface Save {
  check: "fear" | "magic" | "poison" | "psi";
  target?: number | null;
  modifier?: number;
  halves?: boolean;
}
export interface StandingModifier {
  source: string;
  value: number;
  applies_to: (
    | "cast"
    | "charm"
    | "coma"
    | "damage"
    | "dodge"
    | "fear"
    | "incoming_strike"
    | "initiative"
    | "intimidate"
    | "magic"
    | "melee_damage"
    | "melee_strike"
    | "parry"
    | "poison"
    | "psi"
    | "ranged_damage"
    | "ranged_strike"
    | "skill"
    | "statistic"
    | "strike"
  )[];
}
export interface Counter {
  value: number;
  max?: number | null;
}
export interface Item {
  count?: number;
  note?: string | null;
}
/**
 * Plays Daemonic Attack in the thwart step: a d6 on the battle's table. After `nothing` the side still thwarts or passes. A preview gives the odds of each result.
 */
export interface DaemonicAttack {
  side: string;
}
/**
 * Starts a turn: rolls for initiative and warp energy, and deals. Either side may, unless the other is still deploying. Only the GM may name who has the `initiative`, or give `cards` from a real deck in dealing order.
 */
export interface DealWarpCards {
  initiative?: string | null;
  cards?:
    | (
        | "daemonic_attack"
        | "destroy_power"
        | "energy_drain"
        | "force"
        | "nullify"
        | "psychic_duel"
        | "reflection"
        | "ultimate_force"
      )[]
    | null;
}
/**
 * Answers a hit, by default the oldest on this character. A dodge or a parry is d20 + P.P. bonus + modifiers, and must reach the attacker's total. `none` takes the hit, and is open even to one who can no longer act.
 */
export interface Defend {
  character: string;
  move: "dodge" | "none" | "parry";
  attack?: string | null;
  modifiers?: Modifier[];
}
/**
 * Puts an army in the library from a list of its units, as a library file does. It replaces any army of that id. At a table for two, a new one is both players'.
 */
export interface DefineArmy {
  army: string;
  name: string;
  units: ListedUnit[];
}
export interface ListedUnit {
  unit: string;
  name: string;
  x?: number | null;
  y?: number | null;
  powers?: string[];
  shielded?: boolean;
  force_weapon?: boolean;
  combat?: number;
}
/**
 * Says what an item does when it is used, and replaces any definition of that id. A sheet carries it under its `name` or its id. Only the GM can read it until it is on a sheet, and then whoever may read that sheet can.
 */
export interface DefineItem {
  item: string;
  name: string;
  effect?: Effect | null;
  description?: string | null;
}
/**
 * Defines a psychic power. Its `effect` is applied at once, and a constant one then stays in play on a target that is left standing. Shields do not save against a physical one.
 */
export interface DefinePower {
  power: string;
  name: string;
  target_number: number;
  range_cm: number;
  constant?: boolean;
  physical?: boolean;
  effect?: "destroy" | "none";
  description?: string | null;
}
/**
 * Adds a spell or a psy-power, with its cost in power points and any effect that the server is to apply. Everyone can read it, unless it is `hidden`: then only the GM and the players of those who know it can, until it is cast in sight. Its `aim` is the caster's `self`, an `ally`, `one` target or `many`. With `max_targets`, `ally` and `many` take up to that number.
 */
export interface DefineSpell {
  spell: string;
  name: string;
  cost: number;
  kind?: "psy_power" | "spell";
  effect?: Effect | null;
  description?: string | null;
  hidden?: boolean;
  aim?: "ally" | "many" | "one" | "self";
  max_targets?: number | null;
}
/**
 * Keeps a sheet for Spawn, with its dice unrolled. It takes what CreateCharacter does, and replaces any template of that id. What is spawned takes its id from `character`, or else from `template`. Only the GM can read it.
 */
export interface DefineTemplate {
  template: string;
  name: string;
  owner?: string | null;
  attributes?: {
    [k: string]: number;
  };
  hp?: number | string | null;
  sdc?: number | string;
  power_points?: number;
  skills?: {
    [k: string]: number;
  };
  spells?: {
    [k: string]: number;
  };
  psychic?: "major" | "master" | "minor" | "none";
  hidden?: boolean;
  veiled?: boolean;
  object?: boolean;
  attacks?: {
    [k: string]: SavedAttack;
  };
  modifiers?: StandingModifier[];
  roll_attributes?: boolean;
  copies?: number | null;
  counters?: {
    [k: string]: number | Counter;
  };
  items?: {
    [k: string]: number | Item;
  };
  notes?: string | null;
  gm_notes?: string | null;
  actions?: number;
  default_defence?: ("dodge" | "none" | "parry") | null;
  character?: string | null;
}
/**
 * Sets out an army of the library for a side; a player may only between turns. It stands where it was saved, or clear of any units that are in its way. With `x` and `y`, its top left corner is there. A unit whose id is taken gets a number.
 */
export interface DeployArmy {
  army: string;
  side: string;
  x?: number | null;
  y?: number | null;
}
/**
 * Puts a unit on the table at `x`, `y` in centimetres; a player may only between turns. With `copies`, they stand in ranks of ten, `spacing_cm` apart, and are numbered `unit-1`, `unit-2`… or on from those already there. A unit whose place is taken gets the next free one.
 */
export interface DeployUnit {
  unit: string;
  side: string;
  name: string;
  x: number;
  y: number;
  powers?: string[];
  shielded?: boolean;
  force_weapon?: boolean;
  combat?: number;
  copies?: number;
  spacing_cm?: number;
}
/**
 * Plays Destroy Power with a psyker within 15 cm of the cast, which is nullified with no roll. Both sides then Bid in secret for the power itself.
 */
export interface DestroyPower {
  psyker: string;
}
/**
 * Turns the open proposal down, or withdraws it.
 */
export interface DropProposal {}
/**
 * Changes the parts of a sheet that are given. Attributes and other lists are merged into the old ones, and null removes an entry, such as a skill, or the notes. A lower maximum cuts its pool down; a higher one does not fill it. `by` then changes numbers by amounts or by dice, as a new level does. Status follows the new numbers, but the dead stay dead.
 */
export interface EditCharacter {
  character: string;
  name?: string | null;
  attributes?: {
    [k: string]: number;
  };
  hp?: number | null;
  max_hp?: number | null;
  sdc?: number | null;
  max_sdc?: number | null;
  max_power_points?: number | null;
  skills?: {
    [k: string]: number | null;
  };
  spells?: {
    [k: string]: number | null;
  };
  psychic?: ("major" | "master" | "minor" | "none") | null;
  actions?: number | null;
  by?: Gains | null;
  reason?: string | null;
  notes?: string | null;
  gm_notes?: string | null;
  default_defence?: ("dodge" | "none" | "parry") | null;
}
export interface Gains {
  max_hp?: number | string | null;
  max_sdc?: number | string | null;
  max_power_points?: number | string | null;
  attributes?: {
    [k: string]: number | string;
  };
  skills?: {
    [k: string]: number | string;
  };
  spells?: {
    [k: string]: number | string;
  };
  counters?: {
    [k: string]: number | string;
  };
}
/**
 * Changes a power for every unit that has it, and for a cast of it that is still open. A `description` of null removes the old one.
 */
export interface EditPower {
  power: string;
  name?: string | null;
  target_number?: number | null;
  range_cm?: number | null;
  constant?: boolean | null;
  physical?: boolean | null;
  effect?: ("destroy" | "none") | null;
  description?: string | null;
}
/**
 * Changes a spell for later casts. An `effect`, a `description` or `max_targets` replaces the old one, and null removes it.
 */
export interface EditSpell {
  spell: string;
  name?: string | null;
  cost?: number | null;
  kind?: ("psy_power" | "spell") | null;
  effect?: Effect | null;
  description?: string | null;
  hidden?: boolean | null;
  aim?: ("ally" | "many" | "one" | "self") | null;
  max_targets?: number | null;
}
/**
 * Changes a unit. `alive: true` brings a removed one back, and taking a force weapon away returns its cards to the deck. A player may mend a unit of their own side during its deployment.
 */
export interface EditUnit {
  unit: string;
  name?: string | null;
  powers?: string[] | null;
  shielded?: boolean | null;
  force_weapon?: boolean | null;
  combat?: number | null;
  psyked_out?: boolean | null;
  alive?: boolean | null;
}
/**
 * Adds a pack of rules to the session, with the packs that it requires.
 */
export interface EnablePack {
  pack: string;
}
/**
 * Ends the battle at any step, and clears its units and cards away. The powers stay defined, and Rematch sets it up again.
 */
export interface EndBattle {}
/**
 * Takes a constant power out of play, with no card and no roll.
 */
export interface EndConstantPower {
  psyker: string;
  power: string;
}
/**
 * Ends the fight. Any blow that still awaits an answer lapses.
 */
export interface EndEncounter {}
/**
 * Takes a character back from the member that it was lent to. Its owner may give this too.
 */
export interface EndLoan {
  target?: string | null;
  targets?: string[];
}
/**
 * Ends the turn without waiting for passes, unless a cast or a bid is open.
 */
export interface EndTurn {}
/**
 * Plays Energy Drain in place of a cast. It empties both hands and leads to the end step.
 */
export interface EnergyDrain {
  psyker: string;
}
/**
 * Lets the other side deal. Once both sides have given it, units may fight.
 */
export interface FinishDeploying {
  side: string;
}
/**
 * Takes a saved attack off the sheet.
 */
export interface ForgetAttack {
  character: string;
  name: string;
}
/**
 * Gives each target `count` of an item, on top of any that it has. A `note` replaces the item's old one.
 */
export interface GiveItem {
  target?: string | null;
  targets?: string[];
  item: string;
  count?: number;
  note?: string | null;
}
/**
 * Gives a character to another member, or with no `owner` to the GM.
 */
export interface HandOverCharacter {
  target?: string | null;
  targets?: string[];
  owner?: string | null;
}
/**
 * Restores what damage took, by a number or by dice, up to the maximum. One who has fallen gets up once hit points are above 0. It does nothing for the dead.
 */
export interface Heal {
  target?: string | null;
  targets?: string[];
  hp?: number | string | null;
  sdc?: number | string | null;
}
/**
 * Takes a character out of the sight of all but the GM and its owner.
 */
export interface HideCharacter {
  target?: string | null;
  targets?: string[];
}
/**
 * Adds every definition or none. `definitions` lists the `args` of each under its command, such as DefineSpell. An entry that the table already has is skipped if it is the same. If it differs it is replaced with `update`, and refused without.
 */
export interface ImportLibrary {
  definitions: {
    [k: string]: {
      [k: string]: any;
    }[];
  };
  update?: boolean;
}
/**
 * Creates every character or none. Each item is the `args` of a CreateCharacter or a DefineSpell; a spell whose id is already defined is left as it is. The `changes` follow, and may be to any sheet. Last come those of `added` packs.
 */
export interface ImportRoster {
  characters: {
    [k: string]: any;
  }[];
  spells?: {
    [k: string]: any;
  }[];
  changes?: RosterChange[];
  added?: AddedChange[];
}
export interface RosterChange {
  type:
    | "AdjustPowerPoints"
    | "EditCharacter"
    | "GiveItem"
    | "HandOverCharacter"
    | "HideCharacter"
    | "RevealCharacter"
    | "SaveAttack"
    | "SetCondition"
    | "SetCounter"
    | "SetDefaultDefence"
    | "SetModifier"
    | "SetNotes"
    | "TakeItem"
    | "VeilCharacter";
  args: {
    [k: string]: any;
  };
}
export interface AddedChange {
  type: string;
  args: {
    [k: string]: any;
  };
}
/**
 * Latecomers roll initiative and take their places. They go after anyone already in the fight who has the same total. The turn stays where it is.
 */
export interface JoinEncounter {
  combatants: Entrant[];
}
/**
 * Takes characters out of the order. If it was their turn, it passes on.
 */
export interface LeaveEncounter {
  target?: string | null;
  targets?: string[];
}
/**
 * Lets the member `to` play another player's character until EndLoan. They read its whole sheet and are asked its questions. Its owner still sees all of that, and may still play it.
 */
export interface LendCharacter {
  target?: string | null;
  targets?: string[];
  to: string;
}
/**
 * Puts the `target` just `before` someone else in the order, or without that last. One who is moved back on their own turn has held it: those whom they let by go first.
 */
export interface MoveInOrder {
  target: string;
  before?: string | null;
}
/**
 * Moves a unit to `x`, `y` in centimetres, unless a cast or a bid is open. The players judge how far it may go.
 */
export interface MoveUnit {
  unit: string;
  x: number;
  y: number;
}
/**
 * Moves several units at once, or none if one of them may not move.
 */
export interface MoveUnits {
  moves: Destination[];
}
export interface Destination {
  unit: string;
  x: number;
  y: number;
}
/**
 * Begins a new round. The clock moves on by its length, just as it would for PassTime.
 */
export interface NextRound {}
/**
 * Gives the turn to the next in the order who gets one and has an action left. When nobody has, a new round begins. A player may give it on their own turn.
 */
export interface NextTurn {}
/**
 * Plays Nullify, which works on 4+: against the open cast in the counter step, or in the dispel step against the constant `power` of an enemy `psyker`.
 */
export interface Nullify {
  side: string;
  psyker?: string | null;
  power?: string | null;
}
/**
 * Disputes a roll, or any other line of the log.
 */
export interface OpenDispute {
  reason: string;
  roll?: number | null;
  seq?: number | null;
}
/**
 * Opens to everyone the secret rolls between two lines of the log, with the sealed damage, healing and edits of the characters who took part, or only those of one `character`. It never opens a whisper, a hand in play, a template, a hidden ability, notes or items. A character that is still hidden stays so, unless it is that `character` or `hidden` is true. No undo seals anything again, so preview it first.
 */
export interface OpenSecrets {
  after: number;
  before?: number | null;
  character?: string | null;
  hidden?: boolean;
}
/**
 * Gives a game command with its rules lifted: range, turn order, being able to act, and the like. `verdict` rules on its first check, whatever the dice show. Everyone sees the reason.
 */
export interface Override {
  reason: string;
  type: string;
  args?: {
    [k: string]: any;
  };
  verdict?: ("critical_failure" | "critical_success" | "failure" | "success") | null;
}
/**
 * Lets a side's move go. Two passes in a row close the dispel step and the act step, and one from each side closes the turn. Against a cast, it declines to thwart or to counter.
 */
export interface Pass {
  side: string;
}
/**
 * Moves `count` of an item from the `target` `to` another character. Its note goes with it, unless the receiver has a note on that item already.
 */
export interface PassItem {
  target: string;
  to: string;
  item: string;
  count?: number;
}
/**
 * Moves the clock on by the sum of `days`, `hours`, and `minutes` or `seconds`. The knocked-out wake, conditions do their damage or healing and end, the game's timers run out, and those who are `resting` recover as the game and its options say.
 */
export interface PassTime {
  minutes?: number | null;
  seconds?: number | null;
  resting?: string[];
  hours?: number | null;
  days?: number | null;
}
/**
 * Asks for a command that takes a GM, such as an undo of a roll. At a table for two, the other player agrees by giving that command with the same `args`. It lapses if the game moves on.
 */
export interface Propose {
  command: string;
  args?: {
    [k: string]: any;
  };
}
/**
 * Plays Psychic Duel in place of a cast, against an enemy psyker at any distance, with an open bid of `force`. The other side's Bid settles it. A preview gives the odds if that is 0.
 */
export interface PsychicDuel {
  psyker: string;
  opponent: string;
  force?: number | "ultimate";
}
/**
 * Takes back the last undo, with the same dice, unless a game command has come since. Unless it says `anyway`, it is refused if it would bring opened hands back into play.
 */
export interface Redo {
  anyway?: boolean;
}
/**
 * Plays Reflection with a psyker within 15 cm of the cast. The target is spared, and the power goes 2d6 × 5 cm back towards its caster.
 */
export interface Reflect {
  psyker: string;
}
/**
 * Sets the last battle up again, with its sides, its settings and its units as they began. Both sides are then deploying, so either may change its army before the first deal.
 */
export interface Rematch {}
/**
 * Takes an army out of the library; a player may only one of their own. Units that were deployed from it stay.
 */
export interface RemoveArmy {
  army: string;
}
/**
 * Removes a bookmark.
 */
export interface RemoveBookmark {
  name: string;
}
/**
 * Takes a counter off each target that has it.
 */
export interface RemoveCounter {
  target?: string | null;
  targets?: string[];
  counter: string;
}
/**
 * Takes an item out of the library. Those that are carried stay on their sheets, and have no effect when they are used.
 */
export interface RemoveItem {
  item: string;
}
/**
 * Takes the standing modifier of this source off each target that has it.
 */
export interface RemoveModifier {
  target?: string | null;
  targets?: string[];
  source: string;
}
/**
 * Takes a power out of the library, out of play, and from every unit, even in a saved army.
 */
export interface RemovePower {
  power: string;
}
/**
 * Takes a spell out of the library, and off the sheet of everyone who knows it.
 */
export interface RemoveSpell {
  spell: string;
}
/**
 * Takes a template out of the library. The characters that were made from it stay.
 */
export interface RemoveTemplate {
  template: string;
}
/**
 * Takes a unit out of the battle, for a loss that the players have worked out themselves. Only the GM may while a cast or a bid is open, which ends it if the unit was part of it.
 */
export interface RemoveUnit {
  unit: string;
}
/**
 * Changes the name on a seat, which is the giver's own by default. Only the GM renames another, or either player at a table for two. No undo takes it back.
 */
export interface RenameMember {
  name: string;
  member?: string | null;
}
/**
 * Gives the session another name. Its id and links stay, and no undo takes it back.
 */
export interface RenameSession {
  name: string;
}
/**
 * Takes a character out of the game and out of any fight. Whatever awaits it lapses. CreateCharacter may use its id again, but no copy gets its number.
 */
export interface RetireCharacter {
  target?: string | null;
  targets?: string[];
}
/**
 * Lifts one layer: a hidden character comes into sight veiled, and one in sight loses its veil. A player's own comes back with the veil that it had, if any. `sheet` says outright whether the sheet is shown.
 */
export interface RevealCharacter {
  target?: string | null;
  targets?: string[];
  sheet?: boolean | null;
}
/**
 * Opens a secret roll to everyone, with the other secret rolls that share its seed. It is refused if they would show another secret, such as a hidden ability, or a hidden character that this roll is not about.
 */
export interface RevealRoll {
  roll: number;
}
/**
 * Rolls a check or a save. `skill` and `statistic` need the argument of that name, `fear` a `horror_factor`, `poison` a `strength`, `coma` a `medical_level`, and `intimidate`, `trust`, `charm` and `impress` an `opponent`. A `custom` check rolls an `expression`, and holds it to the number `target` by a `comparison`. A `magic` save must reach its `target`. Give a `character`, or `targets` who each roll, or both. Any of a group who cannot make the check is skipped. A secret check is seen by the GM and whoever gave it.
 */
export interface RollCheck {
  character?: string;
  check:
    | "charm"
    | "coma"
    | "custom"
    | "fear"
    | "impress"
    | "intimidate"
    | "magic"
    | "poison"
    | "psi"
    | "skill"
    | "statistic"
    | "trust";
  skill?: string | null;
  statistic?: ("iq" | "luck" | "ma" | "me" | "pb" | "pe" | "per" | "pp" | "ps" | "spd") | null;
  horror_factor?: number | null;
  strength?: number | null;
  medical_level?:
    | number
    | (
        | "clinic"
        | "doctor"
        | "hospital"
        | "major hospital"
        | "major_hospital"
        | "nurse"
        | "unskilled"
      )
    | null;
  opponent?: string | null;
  opponent_modifiers?: Modifier[];
  modifiers?: Modifier[];
  secret?: boolean;
  targets?: string[];
  expression?: string | null;
  comparison?: ("at_least" | "at_most" | "over" | "under") | null;
  target?: number | null;
  label?: string | null;
}
/**
 * Rolls any dice expression, or with `6#` in front rolls it six times. With a `character`, its counters, skills and attributes may be terms, as in `1d6*Level`. A secret roll is seen by the roller and the GM. Only they learn of a `secret_target`, and whether the total reaches it.
 */
export interface RollDice {
  expression: string;
  purpose?: string | null;
  secret?: boolean;
  character?: string | null;
  secret_target?: number | null;
}
/**
 * Starts an encounter, or gives the running one a new order. Each rolls initiative as the table's game has it, plus any `modifiers`.
 */
export interface RollInitiative {
  combatants: Entrant[];
}
/**
 * Upholds or overturns what was disputed. To overturn changes the game only with a `remedy`, which takes the command out or throws the disputed roll again. The later commands are then decided anew, as in a correction. At a table for two, the players agree on a ruling, and on an undo in place of a remedy.
 */
export interface RuleOnDispute {
  ruling: "overturned" | "upheld";
  roll?: number | null;
  seq?: number | null;
  note?: string | null;
  remedy?: ("reroll" | "undo") | null;
  accept_dropped?: boolean;
}
/**
 * Keeps a side's units in the library, each as it took the field, so losses are made good. Between battles it saves from the last one. It replaces any army of that id, which for a player must be one of their own.
 */
export interface SaveArmy {
  army: string;
  name: string;
  side: string;
}
/**
 * Keeps an attack on the sheet under a name, for Attack's `using`. The modifiers are to hit. It replaces any other of that name. `spends` names an item or a counter: each attack takes one, and is refused when there is none. Its `effect` is applied to whomever a hit lands on.
 */
export interface SaveAttack {
  character: string;
  name: string;
  damage: number | string;
  ranged?: boolean;
  modifiers?: Modifier[];
  spends?: string | null;
  effect?: Effect | null;
}
/**
 * Gives a condition for some `minutes` or `seconds`, or until it is cleared. While it lasts, it does its `damage_each_round` or its `heal_each_round`, and anything else that it carries counts. Dice are rolled once, now. One who is `helpless` can do nothing at all. A condition that is already there keeps whichever of those are left out, but for its time.
 */
export interface SetCondition {
  target?: string | null;
  targets?: string[];
  condition: string;
  minutes?: number | string | null;
  seconds?: number | string | null;
  modifiers?: ConditionModifier[] | null;
  helpless?: boolean | null;
  sdc?: number | string | null;
  damage_each_round?: number | string | null;
  direct?: boolean;
  heal_each_round?: number | string | null;
}
/**
 * Keeps any named number, such as experience or money. Sets it `to` a number, or changes it `by` one or by dice, which are rolled once for all the targets. A new one starts from 0. With a `max` it is a pool, which stays between 0 and that.
 */
export interface SetCounter {
  target?: string | null;
  targets?: string[];
  counter: string;
  to?: number | null;
  by?: number | string | null;
  max?: number | null;
  reason?: string | null;
}
/**
 * From now on the character answers each hit by itself with this `move`. Without one, its player answers again.
 */
export interface SetDefaultDefence {
  character: string;
  move?: ("dodge" | "none" | "parry") | null;
}
/**
 * Puts a standing modifier on a sheet, such as a combat skill, a level or armour. It enters every roll of the kinds in `applies_to`, and replaces any other of the same source.
 */
export interface SetModifier {
  target?: string | null;
  targets?: string[];
  source: string;
  value: number;
  applies_to: (
    | "cast"
    | "charm"
    | "coma"
    | "damage"
    | "dodge"
    | "fear"
    | "incoming_strike"
    | "initiative"
    | "intimidate"
    | "magic"
    | "melee_damage"
    | "melee_strike"
    | "parry"
    | "poison"
    | "psi"
    | "ranged_damage"
    | "ranged_strike"
    | "skill"
    | "statistic"
    | "strike"
  )[];
}
/**
 * Rewrites the notes on a sheet, or without `notes` erases them. The `secret` ones are a second set, for the GM alone.
 */
export interface SetNotes {
  target?: string | null;
  targets?: string[];
  notes?: string | null;
  secret?: boolean;
}
/**
 * Changes any of the session's options. No undo or correction changes those that guard the table, such as `entered_dice`.
 */
export interface SetOptions {
  players_keep_sheets?: boolean | null;
  rest_heals_hp?: number | null;
  rest_heals_sdc?: number | null;
  knockout_dice?: ("2d30" | "3d20") | null;
  roll_under?: ("inclusive" | "strict") | null;
  natural_twenty_defence?: boolean | null;
  coma_rolls?: (1 | 3) | null;
  gm_declares?: boolean | null;
  entered_dice?: ("anyone" | "gm" | "never") | null;
  witnesses?: ("off" | "required" | "when_present") | null;
}
/**
 * Wakes, revives, knocks out for some `minutes`, or kills. One who is brought back has at least 1 hit point, or whatever else stands for its health.
 */
export interface SetStatus {
  target?: string | null;
  targets?: string[];
  status: "dead" | "ok" | "unconscious";
  minutes?: number | null;
}
/**
 * Starts a battle between two sides, which may have any names. `warp_dice` is 1d6 to 4d6. `deck` replaces the standard one, so a card left out is not in play. `store_cap` limits the cards in one force weapon. A player cannot deal until the other side has finished deploying, and nobody fights until both have, unless `wait_for_deployment` is false.
 */
export interface SetUpBattle {
  sides: string[];
  warp_dice?: string | number;
  deck?: {
    daemonic_attack?: number;
    destroy_power?: number;
    energy_drain?: number;
    force?: number;
    nullify?: number;
    psychic_duel?: number;
    reflection?: number;
    ultimate_force?: number;
  } | null;
  daemonic_table?: ("caster_removed" | "nothing" | "power_fails")[];
  store_cap?: number | null;
  wait_for_deployment?: boolean;
}
/**
 * Does to a character's sheet what their blind fear or coma save would have done, which the table then sees. With `apply` false it lets that go, unseen.
 */
export interface SettleBlindSave {
  character: string;
  apply?: boolean;
}
/**
 * Lets every player export the log up to here with nothing sealed: whispers, secret rolls and all that is hidden. No undo takes it back, and it is refused while hands are secret.
 */
export interface ShareLog {}
/**
 * Creates characters from a template, each with its own rolls. `copies` are numbered on from the last that the table has seen. Whatever else is given takes the place of what the template says. With a `name` the id follows that name, unless `character` gives one.
 */
export interface Spawn {
  template: string;
  copies?: number | null;
  name?: string | null;
  owner?: string | null;
  hidden?: boolean | null;
  veiled?: boolean | null;
  character?: string | null;
}
/**
 * In the end step, stores force cards in a psyker's force weapon for +1 each in close combat, or "ultimate" alone for an extra d6.
 */
export interface StoreForce {
  psyker: string;
  force?: number | "ultimate";
}
/**
 * Takes `count` of an item from each target. With none left, it is off the sheet.
 */
export interface TakeItem {
  target?: string | null;
  targets?: string[];
  item: string;
  count?: number;
}
/**
 * Commits force against the open cast, and its activation is rolled. A preview gives the odds of that roll.
 */
export interface Thwart {
  side: string;
  force?: number | "ultimate";
}
/**
 * Puts the game back to position `to`, or to before the last game command or correction. A player may undo only their own last command, if it rolled and showed nothing. Unless it says `anyway`, it is refused if it would lose a correction of a command that it leaves, or bring opened hands back into play. The players of a table for two may agree on any undo but that.
 */
export interface Undo {
  to?: number | null;
  anyway?: boolean;
}
/**
 * Undoes every game command that was given after position `to`, but keeps the corrections that have since been made to earlier ones. Undo takes it back, as it does a correction. Unless it says `anyway`, it is refused if it would bring opened hands back into play.
 */
export interface UndoKeepingCorrections {
  to: number;
  anyway?: boolean;
}
/**
 * Spends one of an item that the character carries, and applies its effect to the `target`, or with none to the character. `item` is its name or its id. One that the library does not define is only spent.
 */
export interface UseItem {
  character: string;
  item: string;
  target?: string | null;
}
/**
 * Keeps a sheet to the GM and its owner. The rest know the name, status and conditions.
 */
export interface VeilCharacter {
  target?: string | null;
  targets?: string[];
}
export interface Events {
  CommandGiven: CommandGiven;
  SecretGlimpsed: SecretGlimpsed;
  Intervened: Intervened;
  CardsDrawn: CardsDrawn;
  SeedsCommitted: SeedsCommitted;
  DiceUsed: DiceUsed;
  SeedKept: SeedKept;
  RollsRevealed: RollsRevealed;
  DealOpened: DealOpened;
  DiceRolled: DiceRolled;
  TargetsJudged: TargetsJudged;
  CommandsKept: CommandsKept;
  Corrected: Corrected;
  CommandRetold: CommandRetold;
  CommandDropped: CommandDropped;
  StillShown: StillShown;
  Undone: Undone;
  Redone: Redone;
  RollsSetAside: RollsSetAside;
  OptionsKept: OptionsKept;
  SecretsOpened: SecretsOpened;
  DisputeOpened: DisputeOpened;
  DisputeRuled: DisputeRuled;
  EveningBegan: EveningBegan;
  MemberJoined: MemberJoined;
  MemberRemoved: MemberRemoved;
  SideAssigned: SideAssigned;
  MemberRenamed: MemberRenamed;
  TokenIssued: TokenIssued;
  NoteAdded: NoteAdded;
  BookmarkSet: BookmarkSet;
  OptionsSet: OptionsSet;
  Overridden: Overridden;
  PacksEnabled: PacksEnabled;
  Proposed: Proposed;
  ProposalClosed: ProposalClosed;
  LogShared: LogShared;
  RulesetStated: RulesetStated;
  SessionStarted: SessionStarted;
  SessionForked: SessionForked;
  SessionRenamed: SessionRenamed;
  TokensEnded: TokensEnded;
  AppAdded: AppAdded;
  AppRevoked: AppRevoked;
  AppLetIn: AppLetIn;
  AppShutOut: AppShutOut;
  WitnessArrived: WitnessArrived;
  WitnessLeft: WitnessLeft;
  CommandWaiting: CommandWaiting;
  RollDeclared: RollDeclared;
  RollVoided: RollVoided;
  CharacterSeen: CharacterSeen;
  CharacterCreated: CharacterCreated;
  SheetEdited: SheetEdited;
  LargeSheetEdited: LargeSheetEdited;
  TemplateDefined: TemplateDefined;
  TemplateRemoved: TemplateRemoved;
  Damaged: Damaged;
  Healed: Healed;
  ComaEnded: ComaEnded;
  PowerPointsSpent: PowerPointsSpent;
  PowerPointsAdjusted: PowerPointsAdjusted;
  KnockedOut: KnockedOut;
  ConditionSet: ConditionSet;
  ConditionEffectSet: ConditionEffectSet;
  ConditionModifiersSet: ConditionModifiersSet;
  ConditionTimed: ConditionTimed;
  ConditionCleared: ConditionCleared;
  FearFaced: FearFaced;
  TimePassed: TimePassed;
  TimePassedUnseen: TimePassedUnseen;
  CharacterConcealed: CharacterConcealed;
  SheetShown: SheetShown;
  CharacterRevealed: CharacterRevealed;
  HandedOver: HandedOver;
  CharacterLent: CharacterLent;
  LoanEnded: LoanEnded;
  CharacterRetired: CharacterRetired;
  ItemDefined: ItemDefined;
  ItemShown: ItemShown;
  ItemRemoved: ItemRemoved;
  ItemUsed: ItemUsed;
  CounterSet: CounterSet;
  CounterRemoved: CounterRemoved;
  ItemGained: ItemGained;
  ItemLost: ItemLost;
  ItemRenamed: ItemRenamed;
  NotesSet: NotesSet;
  GmNotesSet: GmNotesSet;
  HiddenSpellsSet: HiddenSpellsSet;
  ProficiencyHidden: ProficiencyHidden;
  ProficiencyShown: ProficiencyShown;
  SpellDefined: SpellDefined;
  SpellRemoved: SpellRemoved;
  SpellHidden: SpellHidden;
  SpellRevealed: SpellRevealed;
  SpellShared: SpellShared;
  SpellCast: SpellCast;
  Checked: Checked;
  CheckSkipped: CheckSkipped;
  TurnBegan: TurnBegan;
  Attacked: Attacked;
  BlowKept: BlowKept;
  DamageWorkedOut: DamageWorkedOut;
  HitResisted: HitResisted;
  Defended: Defended;
  AttackCancelled: AttackCancelled;
  EffectWithheld: EffectWithheld;
  BlindSaveSettled: BlindSaveSettled;
  OrderSet: OrderSet;
  OpenHitsSet: OpenHitsSet;
  RollCalledFor: RollCalledFor;
  BlindCallKept: BlindCallKept;
  CallPassedOn: CallPassedOn;
  CallClosed: CallClosed;
  ArmourCounted: ArmourCounted;
  PowerDefined: PowerDefined;
  PowerEdited: PowerEdited;
  PowerRemoved: PowerRemoved;
  BattleSetUp: BattleSetUp;
  BattleEnded: BattleEnded;
  UnitsDeployed: UnitsDeployed;
  ArmyDeployed: ArmyDeployed;
  DeploymentFinished: DeploymentFinished;
  UnitsMoved: UnitsMoved;
  ContestCalledOff: ContestCalledOff;
  UnitEdited: UnitEdited;
  HandDealt: HandDealt;
  WarpCardsDealt: WarpCardsDealt;
  PsykerDazed: PsykerDazed;
  StepReached: StepReached;
  SidePassed: SidePassed;
  BattleTurnEnded: BattleTurnEnded;
  PowerCast: PowerCast;
  PowerThwarted: PowerThwarted;
  PowerSettled: PowerSettled;
  ConstantPowerRaised: ConstantPowerRaised;
  UnitRemoved: UnitRemoved;
  ConstantPowerLapsed: ConstantPowerLapsed;
  NullifyPlayed: NullifyPlayed;
  DispelSettled: DispelSettled;
  ConstantPowerEnded: ConstantPowerEnded;
  ReflectionPlayed: ReflectionPlayed;
  DaemonicAttackPlayed: DaemonicAttackPlayed;
  DaemonStruck: DaemonStruck;
  DuelDeclared: DuelDeclared;
  DuelSettled: DuelSettled;
  DestroyPowerPlayed: DestroyPowerPlayed;
  DestructionSettled: DestructionSettled;
  BidSealed: BidSealed;
  BidShown: BidShown;
  EnergyDrained: EnergyDrained;
  ForceStored: ForceStored;
  CloseCombatFought: CloseCombatFought;
  ArmySaved: ArmySaved;
  ArmyRemoved: ArmyRemoved;
}
export interface CommandGiven {
  by: string;
  type: string;
  sent: string;
  game: boolean;
  app?: string;
  app_name?: string;
}
export interface SecretGlimpsed {
  by: string;
}
export interface Intervened {
  by: string;
  kinds: (
    "correction" | "edit" | "entered_dice" | "for_another" | "override" | "redo" | "token" | "undo"
  )[];
  acted_for: string[];
}
export interface CardsDrawn {
  deck: string[];
  cards: string[];
  to: string[];
  source: "entered" | "server";
  reused: number | null;
}
export interface SeedsCommitted {
  reason: "fork" | "import" | "reseed" | "start";
  open: Commitment;
  secret: Commitment;
  key: string;
}
export interface Commitment {
  number: number;
  sha256: string;
}
export interface DiceUsed {
  rolls: RollNotice[];
  deals: DealNotice[];
  open: OpenSeedUse | null;
  secret: SecretSeedUse | null;
  witnesses: string[];
}
export interface RollNotice {
  roll: number;
  seq: number;
  source: "entered" | "server";
  secret: boolean;
  seeded: boolean;
  replaces: number | null;
}
export interface DealNotice {
  seq: number;
  source: "entered" | "server";
}
export interface OpenSeedUse {
  number: number;
  committed_at: number;
  seed: string;
  binding: "command" | "id";
  next: string;
}
export interface SecretSeedUse {
  number: number;
  committed_at: number;
  next: string;
}
export interface SeedKept {
  number: number;
  seed: string;
  binding?: "id";
}
export interface RollsRevealed {
  rolls: number[];
  opened: Opening[];
  told: string[];
}
export interface Opening {
  seq: number;
  salt: string;
  body: string;
}
export interface DealOpened {
  deal: number;
  opened: Opening[];
  told: string[];
}
export interface DiceRolled {
  roll: number;
  member: string;
  character: string | null;
  kind: string;
  who: string;
  purpose: string;
  source: "entered" | "server";
  secret: boolean;
  expression: string;
  sides: number[];
  faces: number[];
  working: (number | ("*" | "+" | "-" | "/") | Pool)[];
  modifiers: SentModifier[];
  total: number;
  naturals: Natural[];
  checks: Judged[];
  reused: Reused[];
  replaces: number | null;
  natural?: number;
  sorted_as?: string;
}
export interface Pool {
  use: number[];
  highest?: number | null;
  lowest?: number | null;
  at_least?: number | null;
  at_most?: number | null;
  fate?: boolean;
}
export interface SentModifier {
  source: string;
  value: number;
}
export interface Natural {
  low: number;
  high: number;
  verdict: "critical_failure" | "critical_success" | "failure" | "success";
}
export interface Judged {
  target: Target;
  verdict: "critical_failure" | "critical_success" | "failure" | "success";
  ruled: ("critical_failure" | "critical_success" | "failure" | "success") | null;
}
export interface Target {
  comparison: "at_least" | "at_most" | "over" | "under";
  base: number;
  modifiers: SentModifier[];
  against: string | null;
}
export interface Reused {
  face: number;
  roll: number;
  was: number;
}
export interface TargetsJudged {
  character: string | null;
  who: string;
  purpose: string;
  total: number;
  naturals: Natural[];
  natural: number | null;
  checks: Judged[];
}
export interface CommandsKept {
  spans: number[][];
}
export interface Corrected {
  to: number;
  out: number[][];
  back: number[][];
  by: string;
  at: number;
  how: string;
}
export interface CommandRetold {
  by: string;
  member: string;
  id: string;
  type: string;
  args: string;
  at: number;
  dice_at: number[];
}
export interface CommandDropped {
  at: number;
}
export interface StillShown {
  lines: ShownBefore[];
}
export interface ShownBefore {
  seq: number;
  text: string;
  roll: number | null;
  sides: number[];
  faces: number[];
  retold_as: number | null;
}
export interface Undone {
  to: number;
  out: number[][];
  back: number[][];
  by: string;
}
export interface Redone {
  to: number;
  out: number[][];
  back: number[][];
  by: string;
}
export interface RollsSetAside {
  rolls: SetAside[];
}
export interface SetAside {
  roll: number;
  member: string;
  kind: string;
  character: string | null;
  expression: string;
  secret: boolean;
  until_roll: number;
}
export interface OptionsKept {
  kept: {
    [k: string]: boolean | number | string | null;
  };
}
export interface SecretsOpened {
  after: number;
  before: number;
  character: string | null;
  rolls: number;
  lines: number;
  withheld: number;
  whole: boolean;
}
export interface DisputeOpened {
  by: string;
  seq: number;
  roll: number | null;
  reason: string;
}
export interface DisputeRuled {
  by: string;
  seq: number;
  roll: number | null;
  ruling: "overturned" | "upheld";
  note: string | null;
  remedy: ("reroll" | "undo") | null;
}
export interface EveningBegan {
  number: number;
  title: string;
}
export interface MemberJoined {
  member: string;
  name: string;
  role: "gm" | "player" | "spectator";
  side: string | null;
}
export interface MemberRemoved {
  member: string;
  name: string;
}
export interface SideAssigned {
  member: string;
  name: string;
  side: string | null;
}
export interface MemberRenamed {
  member: string;
  name: string;
  was: string;
}
export interface TokenIssued {
  member: string;
  name: string;
  keep: boolean;
}
export interface NoteAdded {
  by: string;
  note: string;
  whispered_to: string[] | null;
  character: string | null;
  name: string | null;
  hidden: boolean;
}
export interface BookmarkSet {
  name: string;
  at: number | null;
}
export interface OptionsSet {
  options: Options;
  changed: string[];
  by?: string;
}
export interface Options {
  players_keep_sheets: boolean;
  rest_heals_hp: number;
  rest_heals_sdc: number;
  knockout_dice: "2d30" | "3d20";
  roll_under: "inclusive" | "strict";
  natural_twenty_defence: boolean;
  coma_rolls: 1 | 3;
  gm_declares?: boolean;
  entered_dice: "anyone" | "gm" | "never";
  witnesses?: "off" | "required" | "when_present";
}
export interface Overridden {
  reason: string;
}
export interface PacksEnabled {
  packs: string[];
  added: string[];
}
export interface Proposed {
  by: string;
  command: string;
  args: {
    [k: string]: any;
  };
}
export interface ProposalClosed {
  by: string;
  how: "agreed" | "dropped" | "lapsed";
}
export interface LogShared {}
export interface RulesetStated {
  ruleset: Ruleset;
  unusual: string[];
}
export interface Ruleset {
  release: string;
  packs: {
    [k: string]: string;
  };
  limits: {
    [k: string]: number;
  };
}
export interface SessionStarted {
  name: string;
  options: Options;
  for_two?: boolean;
}
export interface SessionForked {
  name: string;
  origin: Origin;
}
export interface Origin {
  session: string;
  name: string;
  log: string;
  seq: number;
  hash: string;
}
export interface SessionRenamed {
  name: string;
  was: string;
}
export interface TokensEnded {
  member: string;
  name: string;
  kept: number;
}
export interface AppAdded {
  app: string;
  name: string;
  members: string[];
  member_names: string[];
}
export interface AppRevoked {
  app: string;
  name: string;
}
export interface AppLetIn {
  app: string;
  name: string;
  member: string;
  member_name: string;
}
export interface AppShutOut {
  app: string;
  name: string;
  member: string;
  member_name: string;
  own: boolean;
}
export interface WitnessArrived {
  witness: Pledged;
  head_seq: number;
  head_hash: string;
  signature: string;
}
export interface Pledged {
  arrival: number;
  member: string;
  name: string;
  role: "gm" | "player" | "spectator";
  key: string;
  pledge: string;
}
export interface WitnessLeft {
  witness: Pledged;
  reason: "chose" | "lost" | "off" | "reseeded" | "revoked" | "stopping";
  signature: string | null;
}
export interface CommandWaiting {
  waiting: Waiting;
}
export interface Waiting {
  sent: string;
  sent_salt: string;
  draw_salt: string;
  app?: string;
}
export interface RollDeclared {
  by: string;
  declaration: Declaration;
  witnesses: Pledged[];
  voids: number;
}
export interface Declaration {
  member: string;
  command: string;
  sent: string;
  run: "open" | "secret";
  draw: string;
  open: string;
  secret: string;
}
export interface RollVoided {
  by: string;
  member: string;
  reason: "failed" | "reseeded" | "unanswered";
  answers: (string | null)[];
  silent: Pledged[];
}
export interface CharacterSeen {
  character: string;
  name: string;
  owner: string | null;
  object: boolean;
  status: "coma" | "dead" | "dying" | "ok" | "taken_out" | "unconscious";
  conditions: {
    [k: string]: number | null;
  };
  borrower: string | null;
  helpless: string[];
}
export interface CharacterCreated {
  sheet: Character;
  hp_only?: boolean;
}
export interface Character {
  id: string;
  name: string;
  owner: string | null;
  hidden: boolean;
  veiled: boolean;
  object: boolean;
  psychic: "major" | "master" | "minor" | "none";
  attributes: Attributes;
  hp: number;
  max_hp: number;
  sdc: number;
  max_sdc: number;
  power_points: number;
  max_power_points: number;
  rested: number;
  status: "coma" | "dead" | "dying" | "ok" | "taken_out" | "unconscious";
  wakes_at: number | null;
  coma_since: number | null;
  conditions: {
    [k: string]: number | null;
  };
  off_guard: boolean;
  skills: {
    [k: string]: number;
  };
  spells: {
    [k: string]: number;
  };
  attacks: {
    [k: string]: SentSavedAttack;
  };
  modifiers: SentStandingModifier[];
  counters: {
    [k: string]: SentCounter;
  };
  items: {
    [k: string]: SentItem;
  };
  notes: string | null;
  actions: number;
  default_defence: ("dodge" | "none" | "parry") | null;
  condition_modifiers: {
    [k: string]: SentConditionModifier[];
  };
  condition_turns: {
    [k: string]: Turn;
  };
  convalesced: number;
  hidden_spells: {
    [k: string]: number;
  };
  gifts: {
    [k: string]: string;
  };
  declared_conditions: string[];
  condition_effects: {
    [k: string]: ConditionEffect;
  };
  helpless: string[];
  borrower: string | null;
  scores: {
    [k: string]: number;
  };
}
export interface Attributes {
  iq: number;
  me: number;
  ma: number;
  ps: number;
  pp: number;
  pe: number;
  pb: number;
  spd: number;
  per: number;
  luck: number;
  power: number;
  stress: number;
}
export interface SentSavedAttack {
  damage: number | string;
  ranged: boolean;
  modifiers: SentModifier[];
  spends: string | null;
  effect: SentEffect | null;
  declared_effect: boolean;
}
export interface SentEffect {
  damage: number | string | null;
  heal: number | string | null;
  condition: string | null;
  minutes: number | string | null;
  psi_save: boolean;
  save_modifier: number;
  direct: boolean;
  seconds: number | string | null;
  modifiers: SentConditionModifier[];
  sdc: number | string | null;
  helpless: boolean;
  damage_each_round: number | string | null;
  heal_each_round: number | string | null;
  cures: string[];
  save: SentSave | null;
  drains: boolean;
  power_points: number | string | null;
}
export interface SentConditionModifier {
  value: number;
  applies_to: (
    | "cast"
    | "charm"
    | "coma"
    | "damage"
    | "dodge"
    | "fear"
    | "incoming_strike"
    | "initiative"
    | "intimidate"
    | "magic"
    | "melee_damage"
    | "melee_strike"
    | "parry"
    | "poison"
    | "psi"
    | "ranged_damage"
    | "ranged_strike"
    | "skill"
    | "statistic"
    | "strike"
  )[];
}
export interface SentSave {
  check: "fear" | "magic" | "poison" | "psi";
  target: number | null;
  modifier: number;
  halves: boolean;
}
export interface SentStandingModifier {
  source: string;
  value: number;
  applies_to: (
    | "cast"
    | "charm"
    | "coma"
    | "damage"
    | "dodge"
    | "fear"
    | "incoming_strike"
    | "initiative"
    | "intimidate"
    | "magic"
    | "melee_damage"
    | "melee_strike"
    | "parry"
    | "poison"
    | "psi"
    | "ranged_damage"
    | "ranged_strike"
    | "skill"
    | "statistic"
    | "strike"
  )[];
}
export interface SentCounter {
  value: number;
  max: number | null;
}
export interface SentItem {
  count: number;
  note: string | null;
}
export interface Turn {
  character: string | null;
  action: number;
}
export interface ConditionEffect {
  sdc: number;
  damage: number;
  direct: boolean;
  healing: number;
}
export interface SheetEdited {
  character: string;
  name: string;
  changes: SheetChanges;
  edits: Edit[];
  reason: string | null;
  sheet?: Character;
  by_rule?: "coma" | "dead" | "dying" | "ok" | "taken_out" | "unconscious";
}
export interface SheetChanges {
  name?: string;
  psychic?: "major" | "master" | "minor" | "none";
  attributes?: {
    iq?: number;
    luck?: number;
    ma?: number;
    me?: number;
    pb?: number;
    pe?: number;
    per?: number;
    power?: number;
    pp?: number;
    ps?: number;
    spd?: number;
    stress?: number;
  };
  hp?: number;
  max_hp?: number;
  sdc?: number;
  max_sdc?: number;
  power_points?: number;
  max_power_points?: number;
  rested?: number;
  status?: "coma" | "dead" | "dying" | "ok" | "taken_out" | "unconscious";
  wakes_at?: number | null;
  coma_since?: number | null;
  actions?: number;
  default_defence?: ("dodge" | "none" | "parry") | null;
  skills?: {
    [k: string]: number | null;
  };
  spells?: {
    [k: string]: number | null;
  };
  attacks?: {
    [k: string]: SentSavedAttack | null;
  };
  modifiers?: {
    [k: string]: SentStandingModifier | null;
  };
  scores?: {
    [k: string]: number | null;
  };
}
export interface Edit {
  what: string;
  was: number | string | null;
  now: number | string | null;
}
export interface LargeSheetEdited {
  character: string;
  name: string;
  changes: SheetChanges;
  edits: Edit[];
  reason: string | null;
  sheet?: Character;
  by_rule?: "coma" | "dead" | "dying" | "ok" | "taken_out" | "unconscious";
}
export interface TemplateDefined {
  template: string;
  args: {
    [k: string]: any;
  };
  replaced: boolean;
}
export interface TemplateRemoved {
  template: string;
  name: string;
}
export interface Damaged {
  character: string;
  name: string;
  hp: number | null;
  sdc: number;
  status: "coma" | "dead" | "dying" | "ok" | "taken_out" | "unconscious";
  coma_since: number | null;
  amount: number;
  direct: boolean;
  extra_sdc: {
    [k: string]: number;
  };
  hp_only?: boolean;
}
export interface Healed {
  character: string;
  name: string;
  hp: number | null;
  sdc: number;
  status: "coma" | "dead" | "dying" | "ok" | "taken_out" | "unconscious";
  coma_since: number | null;
  hp_gained: number;
  sdc_gained: number;
  hp_only?: boolean;
}
export interface ComaEnded {
  character: string;
  name: string;
  hp: number | null;
  sdc: number;
  status: "coma" | "dead" | "dying" | "ok" | "taken_out" | "unconscious";
  coma_since: number | null;
}
export interface PowerPointsSpent {
  character: string;
  name: string;
  spell_name: string;
  cost: number;
  extra_points: number;
  paid: number;
  power_points: number;
}
export interface PowerPointsAdjusted {
  character: string;
  name: string;
  change: number;
  power_points: number;
  rested: number;
}
export interface KnockedOut {
  character: string;
  name: string;
  minutes: number;
  wakes_at: number;
  status: "coma" | "dead" | "dying" | "ok" | "taken_out" | "unconscious";
}
export interface ConditionSet {
  character: string;
  name: string;
  condition: string;
  until: number | null;
  seconds: number | null;
  helpless: boolean;
}
export interface ConditionEffectSet {
  character: string;
  name: string;
  condition: string;
  effect: ConditionEffect;
}
export interface ConditionModifiersSet {
  character: string;
  name: string;
  condition: string;
  modifiers: SentConditionModifier[];
  declared: boolean;
}
export interface ConditionTimed {
  character: string;
  name: string;
  condition: string;
  turn: Turn;
  turn_name: string | null;
}
export interface ConditionCleared {
  character: string;
  name: string;
  condition: string;
}
export interface FearFaced {
  character: string;
  name: string;
  afraid: boolean;
  until: number | null;
}
export interface TimePassed {
  changes: Passing[];
  seconds: number;
  clock: number;
}
export interface Passing {
  character: string;
  name: string;
  status: ("coma" | "dead" | "dying" | "ok" | "taken_out" | "unconscious") | null;
  conditions_ended: string[];
  knockout_over: boolean;
  rest: Rest | null;
  mending: Mending | null;
  toll: Toll | null;
  by_toll: boolean;
}
export interface Rest {
  regained: number;
  power_points: number;
  rested: number;
}
export interface Mending {
  hp_gained: number;
  sdc_gained: number;
  hp: number;
  sdc: number;
  convalesced: number;
}
export interface Toll {
  damage: number;
  healing: number;
  hp: number;
  sdc: number;
  extra_sdc: {
    [k: string]: number;
  };
  status: "coma" | "dead" | "dying" | "ok" | "taken_out" | "unconscious";
  coma_since: number | null;
}
export interface TimePassedUnseen {
  changes: Passing[];
}
export interface CharacterConcealed {
  character: string;
  name: string;
  hidden: boolean;
  veiled: boolean;
}
export interface SheetShown {
  sheet: Character;
}
export interface CharacterRevealed {
  character: string;
  name: string;
  owner: string | null;
  object: boolean;
  status: "coma" | "dead" | "dying" | "ok" | "taken_out" | "unconscious";
  conditions: {
    [k: string]: number | null;
  };
  borrower: string | null;
  helpless: string[];
}
export interface HandedOver {
  character: string;
  name: string;
  owner: string | null;
  owner_name: string | null;
}
export interface CharacterLent {
  character: string;
  name: string;
  borrower: string;
  borrower_name: string;
}
export interface LoanEnded {
  character: string;
  name: string;
  borrower_name: string;
}
export interface CharacterRetired {
  character: string;
  name: string;
}
export interface ItemDefined {
  item: DefinedItem;
  replaced: boolean;
}
export interface DefinedItem {
  id: string;
  name: string;
  effect: SentEffect | null;
  description: string | null;
  known: boolean;
  shown_to: string[];
}
export interface ItemShown {
  item: DefinedItem;
  member: string | null;
}
export interface ItemRemoved {
  item: string;
  item_name: string;
}
export interface ItemUsed {
  character: string;
  name: string;
  item: string;
  target: string;
  target_name: string;
  outcome: "resisted" | "success";
}
export interface CounterSet {
  character: string;
  name: string;
  counter: string;
  was: number | null;
  value: number;
  max: number | null;
  reason: string | null;
}
export interface CounterRemoved {
  character: string;
  name: string;
  counter: string;
}
export interface ItemGained {
  character: string;
  name: string;
  item: string;
  count: number;
  held: number;
  note: string | null;
  other: string | null;
  giver: string | null;
}
export interface ItemLost {
  character: string;
  name: string;
  item: string;
  count: number;
  held: number;
  other: string | null;
}
export interface ItemRenamed {
  character: string;
  name: string;
  item: string;
  to: string;
  held: number;
  attacks: string[];
}
export interface NotesSet {
  character: string;
  name: string;
  notes: string | null;
}
export interface GmNotesSet {
  character: string;
  name: string;
  notes: string | null;
}
export interface HiddenSpellsSet {
  character: string;
  name: string;
  spells: {
    [k: string]: number;
  };
  reason: string | null;
  spell_names: {
    [k: string]: string;
  };
}
export interface ProficiencyHidden {
  character: string;
  name: string;
  spell: string;
}
export interface ProficiencyShown {
  character: string;
  name: string;
  spell: string;
  spell_name: string;
  proficiency: number;
}
export interface SpellDefined {
  spell: Spell;
  edited: boolean;
}
export interface Spell {
  id: string;
  name: string;
  cost: number;
  kind: "psy_power" | "spell";
  effect: SentEffect | null;
  description: string | null;
  hidden: boolean;
  shown_to: string[];
  aim: "ally" | "many" | "one" | "self";
  max_targets: number | null;
}
export interface SpellRemoved {
  spell: string;
  spell_name: string;
}
export interface SpellHidden {
  spell: string;
  spell_name: string;
}
export interface SpellRevealed {
  spell: Spell;
}
export interface SpellShared {
  spell: Spell;
  member: string;
  member_name: string;
  shown: boolean;
}
export interface SpellCast {
  caster: string;
  name: string;
  spell: string;
  spell_name: string;
  target: string | null;
  target_name: string | null;
  outcome: "failure" | "no_effect" | "resisted" | "success";
  willing: boolean;
}
export interface Checked {
  character: string;
  name: string;
  check:
    | "charm"
    | "coma"
    | "custom"
    | "fear"
    | "impress"
    | "intimidate"
    | "magic"
    | "poison"
    | "psi"
    | "skill"
    | "statistic"
    | "trust";
  subject: string | null;
  outcome: "critical_failure" | "critical_success" | "failure" | "success";
}
export interface CheckSkipped {
  character: string;
  name: string;
  reason: string;
}
export interface TurnBegan {
  round: number;
  character: string;
  name: string;
  action: number;
  unseen: UnseenTurn[];
  unseen_name: string | null;
}
export interface UnseenTurn {
  character: string;
  round: number;
  action: number;
}
export interface Attacked {
  attacker: string;
  name: string;
  target: string;
  target_name: string;
  location: string | null;
  outcome: "critical_failure" | "critical_hit" | "hit" | "miss";
  helpless: ("afraid" | "surprised" | "unable") | null;
  pending: PendingAttack | null;
  friendly: boolean;
}
export interface PendingAttack {
  id: string;
  attacker: string;
  target: string;
  total: number;
  critical: boolean;
  ranged: boolean;
  location: string | null;
  blow: Blow | null;
  armoured: boolean;
  armour: number;
}
export interface Blow {
  damage: number | string;
  modifiers: SentModifier[];
  direct: boolean;
  effect: BlowEffect | null;
}
export interface BlowEffect {
  attack: string;
  effect: SentEffect;
  declared: boolean;
}
export interface BlowKept {
  name: string;
  pending: PendingAttack;
}
export interface DamageWorkedOut {
  attacker: string;
  name: string;
  base: number;
  modifiers: SentModifier[];
  critical: boolean;
  amount: number;
}
export interface HitResisted {
  attacker: string;
  attacker_name: string;
  character: string;
  name: string;
}
export interface Defended {
  attack: string;
  attacker: string;
  attacker_name: string;
  character: string;
  name: string;
  move: "dodge" | "none" | "parry";
  outcome: "failure" | "success";
}
export interface AttackCancelled {
  attack: string;
  attacker: string;
  attacker_name: string;
  character: string;
  name: string;
}
export interface EffectWithheld {
  save: BlindSave;
  waits: boolean;
}
export interface BlindSave {
  character: string;
  name: string;
  fate: "afraid" | "dies" | "firm" | "wakes";
  effect: string;
}
export interface BlindSaveSettled {
  character: string;
  name: string;
  applied: boolean;
}
export interface OrderSet {
  encounter: Encounter | null;
  names: string[];
  news: "changed" | "ended" | "rolled";
}
export interface Encounter {
  order: Combatant[];
  round: number;
  turn: string;
  unseen: UnseenTurn[];
  waiting: boolean;
}
export interface Combatant {
  character: string;
  initiative: number | null;
  natural_twenty: boolean;
  action: number;
}
export interface OpenHitsSet {
  pending: PendingAttack[];
}
export interface RollCalledFor {
  call: Call;
}
export interface Call {
  id: string;
  character: string;
  name: string;
  member: string;
  what: string;
  args: {
    [k: string]: any;
  };
  round: number | null;
  blind: boolean;
  lender: string | null;
}
export interface BlindCallKept {
  call: Call;
}
export interface CallPassedOn {
  call: Call;
}
export interface CallClosed {
  call: string;
  character: string;
  name: string;
  answered: boolean;
}
export interface ArmourCounted {
  character: string;
  name: string;
  rolled: number;
  modifiers: SentModifier[];
  needed: number;
  pending: boolean;
}
export interface PowerDefined {
  power: Power;
}
export interface Power {
  id: string;
  name: string;
  target_number: number;
  range_mm: number;
  constant: boolean;
  physical: boolean;
  effect: "destroy" | "none";
  description: string | null;
}
export interface PowerEdited {
  power: Power;
  was: Power;
}
export interface PowerRemoved {
  power: string;
  power_name: string;
}
export interface BattleSetUp {
  sides: string[];
  settings: Settings;
}
export interface Settings {
  warp_dice: string;
  deck: {
    daemonic_attack?: number;
    destroy_power?: number;
    energy_drain?: number;
    force?: number;
    nullify?: number;
    psychic_duel?: number;
    reflection?: number;
    ultimate_force?: number;
  };
  daemonic_table: ("caster_removed" | "nothing" | "power_fails")[];
  store_cap: number | null;
  wait_for_deployment: boolean;
}
export interface BattleEnded {
  standing: {
    [k: string]: number;
  };
  lost: {
    [k: string]: string[];
  } | null;
  turns: number | null;
  line_up: LineUp | null;
}
export interface LineUp {
  sides: string[];
  settings: Settings;
  units: Unit[];
  reinforcements: string[];
}
export interface Unit {
  id: string;
  side: string;
  name: string;
  x_mm: number;
  y_mm: number;
  powers: string[];
  shielded: boolean;
  force_weapon: boolean;
  combat: number;
  alive: boolean;
  psyked_out: boolean;
  stored: string[];
}
export interface UnitsDeployed {
  units: Unit[];
  player: string | null;
}
export interface ArmyDeployed {
  units: Unit[];
  player: string | null;
  army_name: string | null;
  saved_as: string[];
}
export interface DeploymentFinished {
  side: string;
}
export interface UnitsMoved {
  moves: Placed[];
}
export interface Placed {
  unit: string;
  name: string;
  x_mm: number;
  y_mm: number;
}
export interface ContestCalledOff {}
export interface UnitEdited {
  unit: Unit;
  was: Unit;
  by: string | null;
}
export interface HandDealt {
  side: string;
  cards: string[];
}
export interface WarpCardsDealt {
  turn: number;
  initiative: string;
  dealt: {
    [k: string]: number;
  };
}
export interface PsykerDazed {
  psyker: string;
  psyker_name: string;
}
export interface StepReached {
  step: "act" | "bid" | "counter" | "dispel" | "end" | "idle" | "thwart";
  waiting_for: string[];
  passes: number;
}
export interface SidePassed {
  side: string;
}
export interface BattleTurnEnded {
  kept: {
    [k: string]: string[];
  };
}
export interface PowerCast {
  side: string;
  cards: (
    | "daemonic_attack"
    | "destroy_power"
    | "energy_drain"
    | "force"
    | "nullify"
    | "psychic_duel"
    | "reflection"
    | "ultimate_force"
  )[];
  psyker: string;
  power: string;
  target: string;
  force: number | "ultimate";
  psyker_name: string;
  power_name: string;
  target_name: string;
}
export interface PowerThwarted {
  side: string;
  cards: (
    | "daemonic_attack"
    | "destroy_power"
    | "energy_drain"
    | "force"
    | "nullify"
    | "psychic_duel"
    | "reflection"
    | "ultimate_force"
  )[];
  force: number | "ultimate";
  needed: number;
  power_name: string;
}
export interface PowerSettled {
  psyker: string;
  power: string;
  target: string;
  outcome: "failure" | "nullified" | "reflected" | "saved" | "success";
  struck: string | null;
  psyker_name: string;
  power_name: string;
  target_name: string;
}
export interface ConstantPowerRaised {
  constant: Constant;
  power_name: string;
  target_name: string;
}
export interface Constant {
  psyker: string;
  power: string;
  target: string;
  side: string;
}
export interface UnitRemoved {
  unit: string;
  unit_name: string;
  ended: string[];
  returned: string[];
}
export interface ConstantPowerLapsed {
  constant: Constant;
  psyker_name: string;
  power_name: string;
  target_name: string;
}
export interface NullifyPlayed {
  side: string;
  cards: (
    | "daemonic_attack"
    | "destroy_power"
    | "energy_drain"
    | "force"
    | "nullify"
    | "psychic_duel"
    | "reflection"
    | "ultimate_force"
  )[];
  psyker_name: string;
  power_name: string;
}
export interface DispelSettled {
  constant: Constant;
  outcome: "failure" | "nullified";
  psyker_name: string;
  power_name: string;
}
export interface ConstantPowerEnded {
  constant: Constant;
  psyker_name: string;
  power_name: string;
}
export interface ReflectionPlayed {
  side: string;
  cards: (
    | "daemonic_attack"
    | "destroy_power"
    | "energy_drain"
    | "force"
    | "nullify"
    | "psychic_duel"
    | "reflection"
    | "ultimate_force"
  )[];
  psyker: string;
  distance_mm: number;
  psyker_name: string;
  power_name: string;
}
export interface DaemonicAttackPlayed {
  side: string;
  cards: (
    | "daemonic_attack"
    | "destroy_power"
    | "energy_drain"
    | "force"
    | "nullify"
    | "psychic_duel"
    | "reflection"
    | "ultimate_force"
  )[];
  psyker: string;
  psyker_name: string;
}
export interface DaemonStruck {
  result: "caster_removed" | "nothing" | "power_fails";
  psyker: string;
  psyker_name: string;
}
export interface DuelDeclared {
  side: string;
  cards: (
    | "daemonic_attack"
    | "destroy_power"
    | "energy_drain"
    | "force"
    | "nullify"
    | "psychic_duel"
    | "reflection"
    | "ultimate_force"
  )[];
  psyker: string;
  opponent: string;
  force: number | "ultimate";
  psyker_name: string;
  opponent_name: string;
}
export interface DuelSettled {
  outcome: "failure" | "success" | "tie";
  loser: string | null;
  loser_name: string | null;
  ended: string[];
}
export interface DestroyPowerPlayed {
  side: string;
  cards: (
    | "daemonic_attack"
    | "destroy_power"
    | "energy_drain"
    | "force"
    | "nullify"
    | "psychic_duel"
    | "reflection"
    | "ultimate_force"
  )[];
  psyker: string;
  caster: string;
  power: string;
  psyker_name: string;
  power_name: string;
}
export interface DestructionSettled {
  outcome: "failure" | "success";
  caster: string;
  power: string;
  caster_name: string;
  power_name: string;
}
export interface BidSealed {
  side: string;
  force: number | "ultimate";
}
export interface BidShown {
  side: string;
  cards: (
    | "daemonic_attack"
    | "destroy_power"
    | "energy_drain"
    | "force"
    | "nullify"
    | "psychic_duel"
    | "reflection"
    | "ultimate_force"
  )[];
  force: number | "ultimate";
}
export interface EnergyDrained {
  side: string;
  cards: (
    | "daemonic_attack"
    | "destroy_power"
    | "energy_drain"
    | "force"
    | "nullify"
    | "psychic_duel"
    | "reflection"
    | "ultimate_force"
  )[];
  psyker: string;
  psyker_name: string;
}
export interface ForceStored {
  side: string;
  cards: (
    | "daemonic_attack"
    | "destroy_power"
    | "energy_drain"
    | "force"
    | "nullify"
    | "psychic_duel"
    | "reflection"
    | "ultimate_force"
  )[];
  psyker: string;
  force: number | "ultimate";
  psyker_name: string;
}
export interface CloseCombatFought {
  attacker: string;
  defender: string;
  outcome: "failure" | "success" | "tie";
  attacker_name: string;
  defender_name: string;
}
export interface ArmySaved {
  army: Army;
  replaced: boolean;
}
export interface Army {
  id: string;
  name: string;
  units: ArmyUnit[];
  owner: string | null;
  shared: boolean;
}
export interface ArmyUnit {
  id: string;
  name: string;
  x_mm: number | null;
  y_mm: number | null;
  powers: string[];
  shielded: boolean;
  force_weapon: boolean;
  combat: number;
}
export interface ArmyRemoved {
  army: string;
  army_name: string;
}
export interface View {
  options: Options;
  clock: number;
  characters: {
    [k: string]: CharacterView;
  };
  templates: {
    [k: string]: {
      [k: string]: any;
    };
  };
  gm_notes: {
    [k: string]: string;
  };
  sheet_rules: SheetRulesView | null;
  items: {
    [k: string]: DefinedItem;
  };
  spells: {
    [k: string]: Spell;
  };
  encounter: EncounterView | null;
  pending_attacks: AttackView[];
  calls: Call[];
  withheld: BlindSave[];
  powers: {
    [k: string]: Power;
  };
  armies: {
    [k: string]: Army;
  };
  battle: BattleView | null;
  battle_result: Result | null;
  members: {
    [k: string]: Member;
  };
  disputes: Dispute[];
  bookmarks: {
    [k: string]: number;
  };
  actions: Actions;
  packs: string[];
  evenings: Evening[];
  witnesses: Witness[];
  apps: {
    [k: string]: App;
  };
  for_two?: ForTwo;
  proposal?: Proposal;
  shared_log?: number;
  withdrawn?: Withdrawn;
}
export interface CharacterView {
  name: string;
  owner: string | null;
  hidden: boolean;
  veiled: boolean;
  object: boolean;
  status: "coma" | "dead" | "dying" | "ok" | "taken_out" | "unconscious";
  conditions: string[];
  helpless?: string[];
  condition_ends?: {
    [k: string]: number | null;
  };
  wakes_at?: number | null;
  dies_at?: number | null;
  hp?: number;
  max_hp?: number;
  sdc?: number;
  max_sdc?: number;
  power_points?: number;
  max_power_points?: number;
  psychic?: "major" | "master" | "minor" | "none";
  attributes?: {
    [k: string]: number;
  };
  derived?: Derived;
  skills?: {
    [k: string]: number;
  };
  spells?: {
    [k: string]: number;
  };
  attacks?: {
    [k: string]: SentSavedAttack;
  };
  modifiers?: SentStandingModifier[];
  counters?: {
    [k: string]: SentCounter;
  };
  items?: {
    [k: string]: SentItem;
  };
  notes?: string | null;
  actions?: number;
  default_defence?: ("dodge" | "none" | "parry") | null;
  condition_modifiers?: {
    [k: string]: SentConditionModifier[];
  };
  condition_turns?: {
    [k: string]: Turn;
  };
  condition_effects?: {
    [k: string]: ConditionEffect;
  };
  borrower?: string;
  attribute_bonuses?: {
    [k: string]: number;
  };
}
export interface Derived {
  iq: number;
  carry_lb: number;
  lift_lb: number;
  carry_minutes: number;
  carry_minutes_running: number;
  lift_melee_rounds: number;
  run_yards_per_minute: number;
  run_minutes: number;
  bonuses: Bonuses;
}
export interface Bonuses {
  skills: number;
  fear_and_psi: number;
  intimidate: number;
  melee_damage: number;
  combat: number;
  coma: number;
  poison: number;
  charm: number;
}
export interface SheetRulesView {
  attributes: AttributeView[];
  hit_points: string;
}
export interface AttributeView {
  key: string;
  label: string;
  default: number;
  least: number;
  most: number;
  dice: string | null;
}
export interface EncounterView {
  order: string[];
  round: number;
  turn: string | null;
  initiative: {
    [k: string]: number;
  };
  action: number;
  actions_left: {
    [k: string]: number;
  };
}
export interface AttackView {
  id: string;
  attacker: string;
  target: string;
  total: number;
  critical: boolean;
  ranged: boolean;
  location: string | null;
}
export interface BattleView {
  settings: Settings;
  turn: number;
  initiative: string | null;
  step: "act" | "bid" | "counter" | "dispel" | "end" | "idle" | "thwart";
  waiting_for: string[];
  passes: number;
  deck_size: number;
  side_order: string[];
  sides: {
    [k: string]: SideView;
  };
  units: {
    [k: string]: UnitView;
  };
  constants: ConstantView[];
  cast: Cast | null;
  contest: Contest | null;
  acted: string[];
  dazed: string[];
  attacked: string[];
  withstood: ConstantView[];
  deploying: string[];
}
export interface SideView {
  hand_size: number;
  kept: string[];
  hand?: string[];
}
export interface UnitView {
  name: string;
  side: string;
  x: number;
  y: number;
  powers: string[];
  shielded: boolean;
  force_weapon: boolean;
  combat: number;
  alive: boolean;
  psyked_out: boolean;
  stored: string[];
}
export interface ConstantView {
  psyker: string;
  power: string;
  target: string;
}
export interface Cast {
  side: string;
  psyker: string;
  power: string;
  target: string;
  force: number | "ultimate";
  thwart: number | "ultimate" | null;
}
export interface Contest {
  card: "destroy_power" | "psychic_duel";
  side: string;
  challenger: string;
  opponent: string;
  power: string | null;
  bids: {
    [k: string]: number | "ultimate";
  };
}
export interface Result {
  standing: {
    [k: string]: number;
  };
  losses: {
    [k: string]: number;
  } | null;
  turns: number | null;
}
export interface Member {
  id: string;
  name: string;
  role: "gm" | "player" | "spectator";
  side: string | null;
  active: boolean;
}
export interface Dispute {
  seq: number;
  roll: number | null;
  member: string;
  reason: string;
  opened_at: number;
  ruling: ("overturned" | "upheld") | null;
  note: string | null;
  remedy: ("reroll" | "undo") | null;
  ruled_at: number | null;
}
export interface Actions {
  commands: string[];
  characters: {
    [k: string]: string[];
  };
  moves: Move[];
  questions?: OpenQuestion[];
}
export interface Move {
  type: string;
  label: string;
  args: {
    [k: string]: any;
  };
  choose: {
    [k: string]: (string | number)[];
  };
}
export interface OpenQuestion {
  id: string;
  text: string;
  commands: string[];
  args: {
    [k: string]: any;
  };
  yours: boolean;
}
export interface Evening {
  number: number;
  title: string;
  at: number;
}
export interface Witness {
  arrival: number;
  member: string;
  key: string;
}
export interface App {
  id: string;
  name: string;
  members: string[];
  shut_out: string[];
}
export interface ForTwo {
  invited: string[];
}
export interface Proposal {
  member: string;
  command: string;
  args: {
    [k: string]: any;
  };
}
export interface Withdrawn {
  features: string[];
  packs: string[];
  commands: string[];
  arguments: {
    [k: string]: string[];
  };
  options: string[];
}
