"""Character sheets as text, from one member's view."""

from rollbook_client import Json, RollbookError
from rollbook_discord.bridge.chat import Post

_POOLS = {"hp": "Hit points", "sdc": "S.D.C.", "power_points": "Power points"}


def sheets_named(view: Json, typed: str) -> list[Json]:
    """Those with that name, or else those with a word that starts like each of its words."""
    sheets, wanted = list(view["characters"].values()), typed.casefold().split()
    words = [(each, each["name"].casefold().split()) for each in sheets]
    return [each for each, name in words if name == wanted] or [
        each
        for each, name in words
        if all(any(word.startswith(start) for word in name) for start in wanted)
    ]


def sheet_posts(view: Json, member: str, typed: str) -> list[Post]:
    """With no name, the member's own, and any that they have borrowed."""
    found = sheets_named(view, typed)
    if not typed:
        found = [each for each in found if member in (each["owner"], each.get("borrower"))]
    if not found:
        why = f"There is no character “{typed}”." if typed else "Name a character."
        raise RollbookError("unknown_name", why)
    if typed and found[1:]:
        names = ", ".join(each["name"] for each in found[:10])
        raise RollbookError("ambiguous", f"“{typed}” could be {names}.")
    return [_post(each, view) for each in found]


def _post(sheet: Json, view: Json) -> Post:
    def each(part: str) -> list[tuple[str, Json]]:
        return list(sheet.get(part, {}).items())

    spells = {key: spell["name"] for key, spell in view["spells"].items()}
    game = view.get("sheet_rules") or {"attributes": ()}
    labels = {it["key"]: it["label"] for it in game["attributes"]}
    unit = "" if "checks" in view.get("withdrawn", {}).get("features", ()) else "%"
    parts = {
        "Status": [sheet["status"], *sheet["conditions"]],
        "Lent to": [view["members"][sheet["borrower"]]["name"]] if "borrower" in sheet else [],
        **{
            label: [f"{sheet[pool]}/{most}"]
            for pool, label in _POOLS.items()
            if (most := sheet.get(f"max_{pool}"))
        },
        "Attributes": [f"{labels.get(key, key.upper())} {n}" for key, n in each("attributes")],
        "Skills": [f"{name} {value}{unit}" for name, value in each("skills")],
        "Spells": [f"{spells.get(key, key)} {value}%" for key, value in each("spells")],
        "Attacks": [f"{name} {it['damage']}" for name, it in each("attacks")],
        "Counters": [f"{name} {it['value']}" for name, it in each("counters")],
        "Items": [f"{name} ×{it['count']}" for name, it in each("items")],
        "Notes": [sheet["notes"]] if sheet.get("notes") else [],
    }
    return Post([f"{key}: {', '.join(it)}" for key, it in parts.items() if it], sheet["name"])
