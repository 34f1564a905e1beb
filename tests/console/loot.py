"""A pack with no console module, which the tests install as a distribution of its own."""

from rollbook_domain.pack import (
    Aggregate,
    Command,
    Count,
    Member,
    Move,
    Name,
    Pack,
    Play,
    PublicGameEvent,
    Question,
    Roll,
    Stored,
    Target,
    public,
)
from rollbook_domain.packs.characters import ByCharacter, CharacterId, act_as


class Bag(Stored, frozen=True):
    gold_coins: int = 0
    items: tuple[str, ...] = ()
    cursed: bool = False
    owed_to: str | None = None


Bags = dict[str, Bag]


def spending(bags: Bags, viewer: Member) -> list[Move]:
    return [
        move
        for key, bag in bags.items()
        if bag.gold_coins
        for move in (
            Move("loot.Spend", "Spend some", {"character": key}, {"coins": (1, 2)}),
            Move("loot.Spend", "Spend it all", {"character": key, "coins": bag.gold_coins}),
        )
    ]


def temptations(bags: Bags, viewer: Member) -> list[Question]:
    return [
        Question("Spend the coins?", ("loot.Spend",), {"character": key}, bag.gold_coins)
        for key, bag in bags.items()
        if bag.gold_coins
    ]


BAGS: Aggregate[Bags] = Aggregate(
    "bags", Bags, initial={}, view=public, moves=spending, questions=temptations
)


class BagFilled(PublicGameEvent, frozen=True):
    aggregate = BAGS

    character: str
    bag: Bag

    def apply_to(self, bags: Bags) -> Bags:
        return {**bags, self.character: self.bag}

    def text(self) -> str:
        return f"A bag holds {self.bag.gold_coins} coins."


class Searched(PublicGameEvent, frozen=True):
    outcome: str

    def text(self) -> str:
        return f"The search is {self.outcome}."


class HandOut(Command, frozen=True):
    """Fills a bag."""

    gm_only = True

    character: CharacterId
    item: Name
    lender: CharacterId | None = None

    def decide(self, play: Play) -> None:
        play.record(BagFilled(self.character, Bag(5, (self.item, "rope"), owed_to=self.lender)))


class SearchRoom(ByCharacter, frozen=True):
    """One time in four, there is something."""

    character: CharacterId

    def decide(self, play: Play) -> None:
        who, targets = act_as(play, self.character).name, (Target("at_most", 1),)
        roll = Roll(play.expression("d4"), kind="search", who=who, purpose="", targets=targets)
        play.record(Searched("lucky" if play.roll(roll).passed else "fruitless"))


class Spend(Command, frozen=True):
    """Takes coins from a bag."""

    character: CharacterId
    coins: Count

    def decide(self, play: Play) -> None:
        left = play.read(BAGS)[self.character].gold_coins - self.coins
        play.record(BagFilled(self.character, Bag(left)))


PACK = Pack(
    "loot",
    api=1,
    description="Bags, and what is in them.",
    requires=["characters"],
    aggregates=[BAGS],
    modules=[__name__],
)
