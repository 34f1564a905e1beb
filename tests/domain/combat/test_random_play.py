"""Random evenings of legal and illegal moves. The test table checks, on each command, that the
log folds to the state and that every member's own reading of it leads to that member's view."""

import json

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from rollbook_domain.kernel.model.errors import Refusal
from rollbook_domain.testing import ANA, BEN, GM, Table, plain
from tests.support.party import do, mage, person, spell
from tests.support.scale import scaled

CAST = ["mira", "brand", "ogre", "spy", "door"]
who = st.sampled_from(CAST)
some = st.lists(who, min_size=1, max_size=3, unique=True)
amounts = st.sampled_from([0, 3, 12, "1d6", "3d6-4", "1d"])
flags = st.booleans()


def one_of(*values):
    return st.sampled_from(values)


def command(name, /, **args):
    return st.tuples(
        name if isinstance(name, st.SearchStrategy) else st.just(name), st.fixed_dictionaries(args)
    )


def check(kind, **args):
    return command("RollCheck", character=who, check=st.just(kind), secret=flags, **args)


entrants = some.map(lambda ids: [{"character": each} for each in ids])
casts = command(
    "CastSpell",
    caster=who,
    spell=one_of("spark", "mend", "hex"),
    targets=some,
    extra_points=one_of(0, 0, 3),
)
attacks = command(
    "Attack", attacker=who, targets=some, damage=amounts, surprise=one_of(False, False, True)
)
checks = st.one_of(
    check("fear", horror_factor=one_of(5, 18)),
    check("coma", medical_level=one_of("nurse", 90)),
    check("charm", opponent=who),
    command("AskForCheck", targets=some, check=st.just("psi")),
    command("NextTurn"),
    command("Defend", character=who, move=one_of("dodge", "none")),
)
harm = st.one_of(
    command("ApplyDamage", targets=some, amount=amounts, direct=flags),
    command("Heal", targets=some, hp=amounts, sdc=amounts),
    command("PassTime", minutes=one_of(0, 1, 45, 700), resting=some),
)
edits = st.one_of(
    command("AdjustPowerPoints", targets=some, by=one_of(-9, 4)),
    command(
        "EditCharacter", character=who, max_hp=one_of(None, 4, 30), max_power_points=one_of(0, 9)
    ),
    command("SetStatus", target=who, status=one_of("ok", "dead")),
    command(
        one_of("SetCondition", "ClearCondition"), targets=some, condition=one_of("afraid", "lit")
    ),
    command(
        "SetCondition",
        target=who,
        condition=one_of("Afraid", "lit"),
        seconds=one_of(10, 15),
        modifiers=st.just([{"value": -2, "applies_to": ["incoming_strike"]}]),
    ),
    command("EditCharacter", character=who, actions=one_of(1, 2, 3)),
    command("SetDefaultDefence", character=who, move=one_of(None, "parry")),
    command("CreateCharacter", character=who, name=st.just("New"), hidden=flags, veiled=flags),
)
secrets = st.one_of(
    command(
        one_of("HideCharacter", "VeilCharacter", "RevealCharacter", "RetireCharacter"), target=who
    ),
    command("RevealCharacter", target=who, sheet=flags),
    command("HandOverCharacter", targets=some, owner=one_of(None, GM, ANA, BEN)),
)
turns = st.one_of(
    command(one_of("RollInitiative", "JoinEncounter", "CallForInitiative"), combatants=entrants),
    command(one_of("NextTurn", "NextTurn", "NextRound", "EndEncounter")),
    command("MoveInOrder", target=who, before=who),
    command("LeaveEncounter", target=who),
)


class Evening(RuleBasedStateMachine):
    @initialize(seed=st.integers(0, 999))
    def sit_down(self, seed):
        self.given = []
        self.table = Table(seed=seed).given(
            mage("mira", owner=ANA, power_points=12, spells={"spark": 80, "mend": 80}),
            person("brand", owner=BEN, sdc=8, ps=20, actions=2),
            mage("ogre", veiled=True, pp=18, power_points=5),
            mage("spy", hidden=True, owner=BEN, actions=3),
            person("door", object=True, sdc=10),
            spell(damage="2d6", condition="afraid", minutes=1, psi_save=True),
            spell("mend", cost=3, heal="1d8"),
            do("RollInitiative", combatants=[{"character": each} for each in CAST[:4]]),
        )

    def give(self, order, by=GM):
        before = self.table.state
        snapshot = plain(before)
        try:
            self.table.when(order, by=by)
            self.given.append(self.table.lines[0].command)
        except Refusal:
            assert self.table.state is before
        else:
            if order[0] != "Correct":
                self.check_the_hidden_go_unnamed(before.game.characters)
        assert plain(before) == snapshot, "a state was changed in place"

    def check_the_hidden_go_unnamed(self, before):
        for member in (ANA, BEN):
            heard = json.dumps(plain([self.table.seen_by(member), self.table.view(member)]))
            for key, now in self.table.game.characters.items():
                if all(c.hidden and c.owner != member for c in (now, before.get(key, now))):
                    assert f'"{key}"' not in heard.replace("\\", "")

    @rule(order=attacks | casts | checks, by=one_of(GM, GM, GM, ANA, BEN))
    def act(self, order, by):
        self.give(order, by)

    @rule(order=harm | edits)
    def run_the_game(self, order):
        self.give(order)

    @rule(order=secrets)
    def change_who_knows(self, order):
        self.give(order)

    @rule(order=turns)
    def run_the_fight(self, order):
        self.give(order)

    @rule(
        order=attacks | casts | checks | secrets,
        verdict=one_of(None, "success", "critical_failure"),
    )
    def override(self, order, verdict):
        self.give(do("Override", reason="Because", type=order[0], args=order[1], verdict=verdict))

    @rule(by=one_of(GM, ANA, BEN), pick=st.integers(0, 9))
    def take_an_offered_move(self, by, pick):
        if moves := self.table.view(by)["actions"]["moves"]:
            move = moves[pick % len(moves)]
            # A roll that was called for may be beyond one who has fallen since.
            give = self.give if move["type"] == "AnswerCall" else self.table.when
            give((move["type"], move["args"]), by=by)

    @rule(how=one_of("Undo", "Redo", "drop", "same"), back=st.integers(1, 5))
    def rewind(self, how, back):
        if how in ("Undo", "Redo"):
            self.give(do(how))
        elif self.given:
            change = {"drop": True} if how == "drop" else {"args": {}}
            self.give(do("Correct", command=self.given[-back:][0], accept_dropped=True, **change))

    @invariant()
    def pools_are_in_range_and_status_agrees(self):
        for sheet in self.table.game.characters.values():
            assert 0 <= sheet.sdc <= sheet.max_sdc
            assert 0 <= sheet.power_points <= sheet.max_power_points
            assert sheet.hp <= sheet.max_hp
            if sheet.status != "dead" and not sheet.object:
                assert sheet.hp >= -sheet.attributes.pe
                assert (sheet.status == "coma") == (sheet.hp <= 0) == (sheet.dies_at is not None)
            if sheet.status == "unconscious":
                assert sheet.wakes_at > self.table.game.clock

    @invariant()
    def no_fight_is_a_dead_end(self):
        game, moves = self.table.game, self.table.view(GM)["actions"]["moves"]
        answerable = [
            move["args"]["attack"] for move in moves if move["args"].get("move") == "none"
        ]
        assert answerable == [hit.id for hit in game.pending_attacks]
        if game.encounter:
            assert game.encounter.turn in game.encounter.ids
            assert set(game.encounter.ids) <= set(game.characters)
            assert "odds" not in self.table.preview(do("NextTurn"))


TestEvening = Evening.TestCase
TestEvening.settings = settings(
    max_examples=scaled(30),
    stateful_step_count=40,
    derandomize=True,
    deadline=None,
    database=None,
    # Shrinking an evening takes minutes.
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)
