"""Expressions for property tests."""

from fractions import Fraction
from math import prod

from hypothesis import settings
from hypothesis import strategies as st

from rollbook_domain.kernel.dice.expression import throw
from rollbook_domain.kernel.dice.notation import parse
from rollbook_domain.kernel.model.errors import Malformed

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=120)


def _joined(*parts):
    return st.tuples(*parts).map("".join)


def _readable(text):
    try:
        parse(text)
    except Malformed:
        return False
    return True


_pools = _joined(
    st.sampled_from(["", "1", "2", "3", "4"]),
    st.sampled_from(["d2", "d3", "D4", "d6"]),
    st.sampled_from(["", "", "!"]),
    st.sampled_from(["", "", "ro1", "ro>1", "rr1", "rr>2"]),
    st.sampled_from(["", "", "kh", "kl2", "dh", "dl1"]),
).filter(_readable)

# Few enough dice to throw in every way. Explosions and rerolls are kept apart for that.
small_pools = st.one_of(
    _joined(st.sampled_from(["dF", "2df", "4dF"]), st.sampled_from(["", "kh", "dl1", "kl2"])),
    _joined(
        st.sampled_from(["d4", "2d3", "2d4", "3d3"]),
        st.sampled_from(["", "!", "ro1", "ro>2"]),
        st.sampled_from(["", "", "kh2", "kl2", "dh", "dl"]),
        st.sampled_from([">=", "<="]),
        st.sampled_from("1234"),
    ),
).filter(_readable)

expressions = st.recursive(
    _pools | small_pools | st.integers(0, 12).map(str),
    lambda inner: st.one_of(
        _joined(inner, st.sampled_from(["+", " - ", "x", " × "]), inner),
        _joined(st.sampled_from(["(", "-("]), inner, st.sampled_from([")", ")/2", ")/-3"])),
    ),
    max_leaves=4,
).filter(_readable)


def throws_of(expression, most_faces):
    """Each way that the dice can fall in at most so many faces, with its chance."""
    waiting = [()]
    while waiting:
        faces = waiting.pop()
        asked = []

        def face(sides, faces=faces, asked=asked):
            asked.append(sides)
            return faces[len(asked) - 1]

        try:
            roll = throw(expression, face)
        except IndexError:
            if len(faces) < most_faces:
                waiting += [(*faces, next_face) for next_face in range(1, asked[-1] + 1)]
        else:
            yield roll, Fraction(1, prod(roll.sides))
