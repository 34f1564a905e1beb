"""Commands made from their own types, so that a new one is fuzzed with no edit here.

Most ids are those of `stocked_table`, or few commands would get as far as a rule.
"""

import msgspec.inspect as types
from hypothesis import Phase, settings
from hypothesis import strategies as st

from tests.support.packs import RULES
from tests.support.scale import scaled


def examples(count):
    """A failure is not shrunk: the table has moved on."""
    return settings(max_examples=scaled(count), phases=[Phase.generate])


def stocked_table(server):
    """In the midst of a fight and of a psychic phase. Returns the GM and two players."""
    gm, ana, ben, _ = server.new_table(entered_dice="anyone")
    effect = {"damage": "1d6", "condition": "a", "minutes": 1, "psi_save": True}
    gm.give("DefineSpell", spell="a", name="A", cost=2, kind="psy_power", effect=effect)
    sheet = {"hp": 9, "sdc": 5, "power_points": 6, "spells": {"a": 60}, "skills": {"a": 50}}
    sheet |= {"items": {"a": 9}, "counters": {"a": 3}}
    gm.give("DefineItem", item="a", name="a", effect={"heal": "1d4*a"})
    for each, more in {
        "a": {"owner": ana.id},
        "b": {"owner": ben.id},
        "c": {"hidden": True},
    }.items():
        gm.give("CreateCharacter", character=each, name=each, **sheet, **more)
    gm.give("RollInitiative", combatants=[{"character": "a"}, {"character": "b"}], dice=[9, 8])
    gm.give("Attack", id="a", attacker="a", target="b", damage="1d6", dice=[15])
    gm.give("SetUpBattle", sides=["red", "blue"], warp_dice="4d6")
    gm.give("DefinePower", power="a", name="A", target_number=2, range_cm=99, constant=True)
    psyker = {"x": 0, "y": 0, "powers": ["a"], "force_weapon": True}
    for each, side in [("a", "red"), ("b", "blue")]:
        gm.give("DeployUnit", unit=each, side=side, name=each, **psyker)
    gm.give("SaveArmy", army="a", name="A", side="red")
    gm.give("DealWarpCards", id="b", initiative="red")
    return gm, ana, ben


any_text = st.text(st.characters(exclude_categories=()), max_size=8)
any_json = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | any_text,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(any_text, inner, max_size=3),
    max_leaves=6,
)
_NOTATION = [*"dD%+-−x×*/()!<>[]# 0", "1", "2", "6", "20", "1000", "kh", "dl", "ro", "rr", "٣", "²"]
_TERMS = ["d6", "2d4", "d1000000", "4dF", ">=", "<=", "a", "PE"]
dice_text = st.lists(st.sampled_from([*_NOTATION, *_TERMS]), max_size=8).map("".join)

_BY_KIND = {
    "character": st.sampled_from("abc"),
    "unit": st.sampled_from("ab"),
    "spell": st.just("a"),
    "power": st.just("a"),
    "item": st.just("a"),
    "army": st.just("a"),
    "side": st.sampled_from(["red", "blue"]),
    "member": st.sampled_from(["m1", "m2", "m3", "m4", "host"]),
    "dice": st.sampled_from(["d6", "3d6!", "0", "-d4", "d6x100000000", "1000d6kh"]) | dice_text,
    "position": st.integers(0, 90),
}
_WORDS = st.sampled_from(["a", "a", "b", "d", "2d6", "force", "", " ", "~/", "龍" * 200])


def _numbers(kind):
    ends = [end for end in (kind.ge, kind.le) if end is not None]
    low, high = (-1e308 if kind.ge is None else kind.ge), (kind.le or 1e308)
    small = [each for each in (1, 2, 3, 0, -1, 6, 20, 99) if low <= each <= high]
    # 2,000 copies are tried elsewhere, and would only slow every later example here.
    return st.sampled_from([*small, *ends] if kind.le else [*small, *ends, 2**63, 10**400])


def _values(kind):
    match kind:
        case types.Metadata():
            named = _BY_KIND.get((kind.extra_json_schema or {}).get("x-kind"))
            return _values(kind.type) if named is None else named
        case types.StructType():
            fields = {True: {}, False: {}}
            for field in kind.fields:
                fields[field.required or field.name == "target"][field.encode_name] = _values(
                    field.type
                )
            return st.fixed_dictionaries(fields[True], optional=fields[False])
        case types.UnionType():
            return st.one_of([_values(t) for t in kind.types if not isinstance(t, types.NoneType)])
        case types.VarTupleType() | types.ListType():
            least = kind.min_length or 0
            return st.lists(_values(kind.item_type), min_size=least, max_size=least + 2)
        case types.TupleType():
            return st.tuples(*map(_values, kind.item_types))
        case types.DictType():
            return st.dictionaries(_values(kind.key_type), _values(kind.value_type), max_size=2)
        case types.LiteralType():
            return st.sampled_from(kind.values)
        case types.IntType() | types.FloatType():
            return _numbers(kind)
        case types.BoolType():
            return st.booleans()
        case types.StrType():
            return _WORDS
    return any_json


def arguments(command):
    return _values(types.type_info(command))


def _command(name):
    return st.fixed_dictionaries({"type": st.just(name), "args": arguments(RULES.sendable[name])})


_plain = st.one_of([_command(name) for name in RULES.sendable])
_overridden = _plain.map(lambda inner: {"type": "Override", "args": {"reason": "a", **inner}})
_entered = st.builds(
    lambda inner, dice: inner | {"dice": dice}, _plain, st.lists(st.integers(0, 6), max_size=9)
)
commands = st.sampled_from([_plain] * 6 + [_overridden, _entered]).flatmap(lambda each: each)


@st.composite
def spoiled(draw, value, by=any_json):
    """The same JSON, with one value somewhere inside it replaced or left out."""
    if not (isinstance(value, dict | list) and value):
        return draw(by)
    key = draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    changed = value.copy()
    if (how := draw(st.integers(0, 9))) == 9:
        del changed[key]
    else:
        changed[key] = draw(by if how == 8 else spoiled(value[key], by))
    return changed
