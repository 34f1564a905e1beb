"""The sample session: a library, a party with one evening behind it, and two armies."""

from collections.abc import Callable, Iterator
from typing import Any

from msgspec import Struct

from rollbook_domain.kernel.decide.submission import read_submission
from rollbook_domain.kernel.model.state import State
from rollbook_domain.kernel.session.members import AddMember
from rollbook_domain.packs.characters.aggregates import SHEETS
from rollbook_domain.packs.d20.combat.aggregates import ENCOUNTER
from rollbook_server.cli.demo_content import (
    ARMIES,
    DOOR,
    DOV_SHEET,
    ILSE_SHEET,
    ITEMS,
    KEEPER,
    POWERS,
    SPELLS,
    TEMPLATES,
)
from rollbook_server.live.registry import enter
from rollbook_server.live.services import Services
from rollbook_server.live.session import Extras, seated
from rollbook_server.store.creation import new_command_id
from rollbook_server.store.sessions import new_token

_GUESTS = (
    AddMember("Wren", "player", "lanterns"),
    AddMember("Osric", "player", "brine"),
    AddMember("Onlooker", "spectator"),
)


class DemoSeat(Struct, frozen=True):
    label: str
    session: str
    token: str


async def start_demo(services: Services) -> list[DemoSeat]:
    founded = services.creator.create("The Drowned Lighthouse", "GM")
    gm = await enter(services.sessions, founded.session, founded.token)
    seats, givers = [DemoSeat("GM", founded.session, founded.token)], {gm.member.id: gm}
    for guest in _GUESTS:
        token = new_token()
        member = seated(await services.serve(gm.session, gm.ticket, guest, Extras(token)))
        seats.append(DemoSeat(f"{guest.name} ({guest.side or guest.role})", founded.session, token))
        givers[member] = await enter(services.sessions, founded.session, token)
    for member, sent in play_up_to_tonight(lambda: gm.session.state):
        submission = read_submission(sent, services.limits, services.rules)
        await services.give(gm.session, givers[member].ticket, submission)
    await services.close()
    return seats


# The sample session's commands. The server rolls, so each first evening goes its own way.


# A member's id, and the command that they send.
Given = tuple[str, dict[str, Any]]
Now = Callable[[], State]

GM, WREN, OSRIC = "m1", "m2", "m3"
ILSE, DOV, CRABS = "ilse-marrow", "dov-tarn", ("mud-crab-1", "mud-crab-2")
# Two rounds. In those Dov cannot fall, nor Ilse spend her last power point.
_MOST_TURNS = 8


def _give(member: str, command: str, /, **args: object) -> Given:
    return member, {"id": new_command_id(), "type": command, "args": args}


def play_up_to_tonight(now: Now) -> Iterator[Given]:
    """Each command must have been given before the next is asked for."""
    library = {
        "DefineTemplate": TEMPLATES,
        "DefineSpell": SPELLS,
        "DefineItem": ITEMS,
        "DefinePower": POWERS,
    }
    yield _give(GM, "ImportLibrary", definitions=library)
    yield _give(GM, "CreateCharacter", **ILSE_SHEET, owner=WREN)
    yield _give(GM, "CreateCharacter", **DOV_SHEET, owner=OSRIC)
    yield from _the_causeway(now)
    yield from _the_stairs()


def _the_causeway(now: Now) -> Iterator[Given]:
    yield _give(GM, "BeginEvening", title="The Causeway")
    yield _give(
        GM, "AddNote", text="The light has been dark for nine nights. You cross at low water."
    )
    yield _give(WREN, "RollCheck", character=ILSE, check="skill", skill="lore")
    yield _give(OSRIC, "RollCheck", character=DOV, check="skill", skill="climb")
    climb = now().dice.rolls
    yield _give(OSRIC, "OpenDispute", roll=climb, reason="Should the rope not have helped?")
    yield _give(GM, "RuleOnDispute", roll=climb, ruling="upheld", note="It was still in the boat.")
    yield _give(GM, "AddBookmark", name="Before the crabs")
    yield from _the_crabs(now)
    yield _give(GM, "GiveItem", target=DOV, item="Iron key", note="From a crab’s burrow.")
    yield _give(WREN, "UseItem", character=ILSE, item="kelp-tonic", target=DOV)
    reward = {"counter": "Experience", "by": 50, "reason": "The crabs"}
    yield (award := _give(GM, "SetCounter", targets=[ILSE, DOV], **reward))
    yield _give(GM, "Correct", command=award[1]["id"], args={"by": 150})
    yield _give(GM, "PassTime", minutes=12 * 60, resting=[ILSE, DOV])


def _the_crabs(now: Now) -> Iterator[Given]:
    yield _give(GM, "Spawn", template="mud-crab", copies=len(CRABS))
    yield _give(GM, "RollInitiative", combatants=[{"character": c} for c in (ILSE, DOV, *CRABS)])
    for _ in range(_MOST_TURNS):
        sheets, fight = now().game.read(SHEETS), now().game.read(ENCOUNTER)
        crab = next((each for each in CRABS if sheets[each].can_act), None)
        if fight is None or crab is None:
            break
        if fight.turn == ILSE:
            yield _give(WREN, "CastSpell", caster=ILSE, spell="ember-dart", target=crab)
            yield _give(WREN, "NextTurn")
        elif fight.turn == DOV:
            yield _give(
                OSRIC, "Attack", attacker=DOV, target=crab, using="Boat hook", end_turn=True
            )
        else:
            yield _give(
                GM, "Attack", attacker=fight.turn, target=DOV, using="Pincer", end_turn=True
            )
    yield _give(GM, "EndEncounter")
    yield _give(GM, "AddNote", text="The water comes back, and takes what is left of the crabs.")
    yield _give(GM, "RetireCharacter", targets=list(CRABS))


def _the_stairs() -> Iterator[Given]:
    yield _give(GM, "BeginEvening", title="The Stairs")
    yield _give(GM, "Spawn", template="reef-ghoul")
    yield _give(GM, "CreateCharacter", **DOOR)
    yield _give(GM, "CreateCharacter", **KEEPER)
    yield _give(GM, "SetUpBattle", sides=list(ARMIES))
    # Players deploy their own units, or the log would show the GM acting for them.
    for player, (side, units) in zip((WREN, OSRIC), ARMIES.items(), strict=True):
        for unit in units:
            yield _give(player, "DeployUnit", side=side, **unit)
        yield _give(player, "FinishDeploying", side=side)
    opening = "The lamp is out, the tide is in, and something wet is climbing the stairs."
    yield _give(GM, "AddNote", text=opening)
