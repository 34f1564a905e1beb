"""What users can ask of the bot. Each answer is for its asker alone."""

import asyncio
import logging
import re
from collections.abc import Awaitable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, Self

from rollbook_client import Json, Rollbook, RollbookError
from rollbook_client.routes import server_address
from rollbook_client.seat import Seat
from rollbook_discord.bridge.chat import Chat, Place, Post, Request
from rollbook_discord.bridge.follower import Follower
from rollbook_discord.bridge.outbox import Outbox
from rollbook_discord.bridge.questions import ALL_MOVES, Answer, Questions, keyed_hash
from rollbook_discord.bridge.records import Link, Records, Sitter
from rollbook_discord.bridge.sheets import sheet_posts, sheets_named

log = logging.getLogger(__name__)
_PATIENCE = 90


class Verb(NamedTuple):
    """`takes` names its one argument, which is text."""

    help: str
    takes: str = ""
    required: bool = False
    completes: bool = False


# Each of these is the first word of a typed line.
_LINES = {
    "roll": Verb("Roll dice: 2d6+3, 4dF, 8d10>=8, or d20 secret", "line", True, True),
    "attack": Verb("Attack: goblin 2 with sword", "line", True, True),
    "cast": Verb("Cast a spell or a power: fire ball on orc +5", "line", True, True),
    "check": Verb("Roll a skill or a save: pick", "line", True, True),
    "dodge": Verb("Dodge the hit that awaits you", "line", False, True),
    "parry": Verb("Parry the hit that awaits you", "line", False, True),
    "damage": Verb("Deal damage, as the GM: mira 2d6", "line", True, True),
    "heal": Verb("Heal, as the GM: mira 5", "line", True, True),
    "thwart": Verb("Thwart a psychic power with force cards: 2", "line", True, True),
    "pass": Verb("Pass in the psychic phase", "line", False, True),
    "note": Verb("Write a note in the log", "line", True),
    "whisper": Verb("Whisper to a member: ben the door is trapped", "line", True, True),
    "next": Verb("End the turn"),
    "undo": Verb("Take back the last command"),
    "redo": Verb("Bring back what was undone"),
}
VERBS = _LINES | {
    "play": Verb("Give any command: set condition mira prone", "line", True, True),
    "sheet": Verb("See your sheet, or another character’s", "character", False, True),
    "moves": Verb("See your cards, and what the table asks of you"),
    "case": Verb("Have the server check a roll’s proof", "roll", True),
    "link": Verb("Link this channel to your table, as its GM", "link", True),
    "join": Verb("Take your seat at this channel’s table", "link", True),
    "leave": Verb("Shut the bot out of your seat"),
    "unlink": Verb("End this channel’s link to its table, as its GM"),
}


class Bridge:
    """Use it with `async with`. `name` is what the table calls this app."""

    def __init__(self, server: str, folder: Path, chat: Chat, name: str) -> None:
        self._server, self._name = server_address(server), name
        self._records = Records(folder)
        self.outbox = Outbox(self._records, chat)
        self._followers: dict[str, Follower] = {}
        self._linking = asyncio.Lock()

    async def __aenter__(self) -> Self:
        self.outbox.start()
        for link in self._records.links():
            self._followers[link.channel] = Follower(self._server, link, self.outbox)
        return self

    async def __aexit__(self, *_: object) -> None:
        for follower in self._followers.values():
            await follower.stop()
        await self.outbox.stop()
        self._records.close()

    async def command(self, request: Request, verb: str, text: str) -> list[Post]:
        return await self._answer(request, self._command(request, verb, text.strip()))

    async def press(self, request: Request, button: str) -> list[Post]:
        return await self._answer(request, self._press(request, button))

    async def complete(self, request: Request, verb: str, text: str) -> list[str]:
        """What the verb's whole argument could be."""
        start = f"{verb} " if verb in _LINES else ""
        try:
            _, seat = self._seat(request.channel, request.user)
            if verb == "sheet":
                return [each["name"] for each in sheets_named(await seat.state(), text)]
            found = await seat.post("/parse", {"text": start + text, "complete": True})
        except RollbookError:
            return []
        lines = [each["text"] for each in found["completions"]]
        # What was typed comes first if it will do, since Enter takes the first.
        lines[:0] = [start + text] if "command" in found else []
        rests = [each.removeprefix(start).strip() for each in lines if each.startswith(start)]
        return list(dict.fromkeys(filter(None, rests)))

    async def _answer(self, request: Request, work: Awaitable[list[Post]]) -> list[Post]:
        try:
            async with asyncio.timeout(_PATIENCE):
                posts = await work
        except RollbookError as error:
            lines = [f"Try: {each['text']}" for each in (error.candidates or [])[:10]]
            posts = [Post([error.message, *lines])]
        except TimeoutError:
            posts = [Post(["The table has not answered. If that was done, it will be posted."])]
        except Exception:
            log.exception("A request failed.")
            posts = [Post(["The bot has a fault. Its host can see why in its log."])]
        if (channel := Place("channel", request.channel)) in self.outbox.refusing:
            self.outbox.wake(channel)
            posts.append(Post(["The bot was not let post here. Its posts wait until it is."]))
        return posts

    async def _command(self, request: Request, verb: str, text: str) -> list[Post]:
        if verb == "link":
            async with self._linking:
                return await self._link(request, text)
        if verb == "join":
            return await self._join(request, text)
        follower, seat = self._seat(request.channel, request.user)
        match verb:
            case "sheet":
                return sheet_posts(await seat.state(), seat.member, text)
            case "moves":
                return Questions(follower.link, seat.member, await seat.state()).everything()
            case "case":
                return await _case(follower, seat, text)
            case "leave":
                await seat.delete(f"/apps/{follower.link.app}/members/{seat.member}")
                return [Post(["The bot is shut out of your seat. /join lets it in again."])]
            case "unlink":
                await seat.delete(f"/apps/{follower.link.app}")
                return [Post(["The bot’s token for this table is revoked."])]
        read = await seat.post("/parse", {"text": f"{verb} {text}" if verb in _LINES else text})
        type, args = read["command"]["type"], read["command"]["args"]
        answer = Answer(type, args, read.get("question"), read["reading"])
        return await _give(request, follower, seat, answer)

    async def _press(self, request: Request, button: str) -> list[Post]:
        channel, member, name, *picks = button.split(":")
        follower, seat = self._seat(channel, request.user)
        if seat.member != member:
            raise RollbookError("not_yours", "That is another’s move. /moves shows your own.")
        questions = Questions(follower.link, member, await seat.state())
        if name == ALL_MOVES:
            return questions.everything()
        step = questions.pressed(name, [*map(int, picks)])
        return [step] if isinstance(step, Post) else await _give(request, follower, seat, step)

    def _follower(self, channel: str) -> Follower:
        follower = self._followers.get(channel)
        if follower is None or follower.link.revoked:
            raise RollbookError("no_table", "This channel has no table. A GM can /link one.")
        return follower

    def _seat(self, channel: str, user: str) -> tuple[Follower, Seat]:
        follower = self._follower(channel)
        if (member := follower.link.member_of(user)) is None:
            raise RollbookError("no_seat", "You have no seat here. Give /join your seat’s link.")
        return follower, follower.table.seat(member)

    async def _holder(self, pasted: str) -> tuple[Rollbook, str, Json]:
        """The link's own address is ignored, so no user can point the bot at another machine. Its
        token serves this request alone, and is not kept."""
        given = dict(re.findall(r"[#&](session|token)=([\w-]+)", pasted, re.ASCII))
        if len(given) < 2:
            message = "That is not a seat’s link, which ends in #session=…&token=…."
            raise RollbookError("bad_link", message)
        holder = Rollbook(self._server, given["session"], given["token"])
        return holder, given["session"], await holder.get("")

    async def _link(self, request: Request, pasted: str) -> list[Post]:
        old = self._followers.get(request.channel)
        if old and not old.link.revoked:
            raise RollbookError("linked", "This channel has a table. Its GM can /unlink it.")
        gm, session, about = await self._holder(pasted)
        app, token = await gm.add_app(self._name, [about["you"]["id"]])
        if old:
            await old.stop()
        seats = {about["you"]["id"]: Sitter(request.user, about["seq"])}
        link = Link(request.channel, session, app, token, about["seq"], seats=seats)
        lines = [f"This channel plays “{about['session']['name']}”. Take your seat with /join."]
        self.outbox.save(link, [(Place("channel", link.channel), Post(lines))])
        self._followers[link.channel] = Follower(self._server, link, self.outbox)
        return [Post(["The channel is linked, and you have taken your seat."])]

    async def _join(self, request: Request, pasted: str) -> list[Post]:
        follower = self._follower(request.channel)
        holder, session, about = await self._holder(pasted)
        member, name = about["you"]["id"], about["you"]["name"]
        async with follower.lock:
            link = follower.link
            if session != link.session:
                raise RollbookError("other_table", "That seat is at another table.")
            if link.member_of(request.user) not in (None, member):
                raise RollbookError("seated", "You have another seat here. /leave it first.")
            await holder.let_in(link.app, member)
            seats = link.seats | {member: Sitter(request.user, about["seq"])}
            if link.member_of(request.user):
                # What they have yet to be told must still reach them.
                seats[member] = link.seats[member]
            # Everyone is told, so nobody can sit in another's seat unseen.
            news = Post([f"takes the seat of {name}."], ping=request.user)
            follower.keep(replace(link, seats=seats), [(Place("channel", link.channel), news)])
        follower.look_again()
        return [Post([f"You are {name}. What is for you alone comes as a private message."])]


async def _give(request: Request, follower: Follower, seat: Seat, answer: Answer) -> list[Post]:
    # A request that comes twice has one id. The id goes into the dice, so it must not be guessed.
    id = keyed_hash(follower.link, request.id)
    try:
        await seat.send(answer.type, answer.args, id=id, question=answer.question)
    except RollbookError as error:
        if error.code != "id_reused":
            raise
        return [Post(["That has been done."])]
    return [Post([answer.reading], "Done")]


async def _case(follower: Follower, seat: Seat, text: str) -> list[Post]:
    if not re.fullmatch("[0-9]{1,9}", text):
        raise RollbookError("bad_parameter", "Give the roll’s number, such as 12.")
    check = await seat.get(f"/rolls/{text}/check")
    heading = "The server finds the proof sound" if check["sound"] else "The proof fails"
    return [Post(check["lines"], heading, links=[(f"Roll {text}", follower.case(int(text)))])]
