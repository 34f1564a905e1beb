"""Reads dice as people type them. Whatever could go wrong with a roll is refused here."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedToken

from rollbook_domain.kernel.dice import chat, mistakes
from rollbook_domain.kernel.dice.expression import (
    OPERATORS,
    Dice,
    Expression,
    Keep,
    Named,
    Operator,
    Reroll,
    Step,
)
from rollbook_domain.kernel.dice.named_terms import Names
from rollbook_domain.kernel.model.limits import MAX_INTEGER, Limits

# Both cases are spelled out: a case-blind pattern would take the Kelvin sign for a k.
_GRAMMAR = r"""
start: sum (COMMENT | WORD)?
?sum: product | sum (PLUS | MINUS) product -> operation
?product: signed | product (TIMES | DIVIDE) signed -> operation
?signed: atom _LABEL* | PLUS signed -> positive | MINUS signed -> negative
?atom: (NUMBER | NAME) -> number | dice | _OPEN sum _CLOSE
dice: [NUMBER] D (NUMBER | PERCENT | FATE) (explode | reroll | keep | successes)*
explode: BANG
reroll: REROLL [COMPARE] NUMBER
keep: KEEP [NUMBER]
successes: REACH NUMBER

NUMBER: /[0-9]+/
D: /[dD]/
PERCENT: "%"
FATE.4: /(?<=[dD])[fF]/
BANG: "!"
REROLL: /[rR][oOrR]/
COMPARE: /[<>]/
REACH.2: /[<>]=|[≤≥]/
KEEP.2: /[kKdD][hHlL]/
PLUS: "+"
MINUS: /[-−]/
TIMES: /[xX×*]/
DIVIDE: "/"
_OPEN: "("
_CLOSE: ")"
_LABEL: /\[[^\[\]]*\]/
COMMENT: /#.*/s
// Letters that are not just notation, as dl, xd and dF are. The reader makes a NAME of one.
WORD.3: /(?!(?:[kKdD][hHlL]|[rR][oOrR]|[dD][fF]?|[xX])+(?![^\W\d_]|\.))/ _LETTERS
_LETTERS: /(?:@?["“']|@?[^\W\d_])(?:[^\W\d_]|\.)*/
%declare NAME
%ignore /\s+/
"""
_PARSER = Lark(_GRAMMAR, parser="lalr", lexer="basic")
_BEFORE_A_TERM = ("PLUS", "MINUS", "TIMES", "DIVIDE", "_OPEN")
# An x after dice, with a sign or nothing to multiply by. `2d6 x -1` is plain enough.
_MAY_EXPLODE = re.compile(r"(?!(?<=\s).\s)[xX]\s*(?:[-+−]|$)")
# As in 1D6xLevel.
_TIMES_A_NAME = re.compile(r"(?<!\s)[xX][^\W\d_]{2}")
_SIGNS: dict[str, Operator] = {"PLUS": "+", "MINUS": "-", "TIMES": "*", "DIVIDE": "/"}
_SIDES = {"PERCENT": "100", "FATE": "3"}
_DEFAULT_LIMITS = Limits()
_ONLY_ONE = {
    "explode": "One ! is enough: the extra dice explode too.",
    "reroll": "Dice take one reroll. For several faces use < or >, as in 2d6ro<3.",
    "keep": "Dice take only one of kh, kl, dh and dl.",
    "successes": "Dice take only one >= or <=.",
}


def parse(
    text: str,
    limits: Limits = _DEFAULT_LIMITS,
    *,
    names: tuple[Named, ...] | None = (),
    repeating: bool = False,
) -> Expression:
    """Its terms may be any of `names`. With None, which only checks the notation, any name will
    do. Only with `repeating` may it ask for several rolls."""
    return _parsed(text, limits, names, repeating)


@lru_cache(maxsize=1024)
def _parsed(
    text: str, limits: Limits, names: tuple[Named, ...] | None, repeating: bool
) -> Expression:
    if len(text) > limits.expression_length:
        raise mistakes.too_much(f"has {len(text):,} characters", "expression_length", limits)
    try:
        repeats, start = chat.opening(text, repeating=repeating)
        # Blanked and not cut, so that a mistake keeps its place.
        reader = _Reader(" " * start + text[start:], limits, Names(names, comments=repeating))
        placed = list(_postfix(reader.tree(), limits))
        steps = [step for step, _ in placed]
        if reader.edge:
            steps = chat.with_edge(steps, reader.edge)
        dice = sum(step.count for step in steps if isinstance(step, Dice))
        if dice > limits.dice:
            raise mistakes.too_much(f"rolls {dice:,} dice", "dice", limits)
        if repeats > 1 and not dice:
            raise mistakes.Mistake(start, "There are no dice here to repeat.")
        low, high = _bounds(
            placed, limits.dice - dice, limits, names is None and bool(reader.named)
        )
    except mistakes.Mistake as mistake:
        raise mistake.within(text) from None
    extras = reader.comment, repeats, tuple(reader.named), reader.settled()
    return Expression(text[start:].strip(), tuple(steps), low, high, limits.dice - dice, *extras)


class _Reader:
    """Feeds the parser by hand, since what a word is depends on what came before it."""

    def __init__(self, text: str, limits: Limits, names: Names) -> None:
        self._text, self._limits, self._names = text, limits, names
        self._previous: Token | None = None
        self._depth, self._in_dice = 0, False
        self.comment = ""
        self.edge: Token | None = None
        self.named: dict[Named, None] = {}
        self._places: list[tuple[int, int, Named]] = []
        self._tokens: Iterator[Token] = _PARSER.lex(text)

    def settled(self) -> str:
        text = self._text
        for start, end, each in reversed(self._places):
            number = f"({each.value})" if each.value < 0 else each.value
            text = f"{text[:start]}{number}[{re.sub(r'[][]', '', each.name)}]{text[end:]}"
        return text.strip()

    def tree(self) -> Tree[Token]:
        text, parser = self._text, _PARSER.parse_interactive(self._text)
        try:
            for token in self._terms():
                self._follow(token)
                parser.feed_token(token)
                self._previous = token
            tree: Tree[Token] = parser.feed_token(Token("$END", ""))
        except UnexpectedCharacters as error:
            raise mistakes.stray_text(text, error.pos_in_stream or 0, self._previous) from None
        except UnexpectedToken as error:
            raise mistakes.out_of_place(error.token, self._previous, self._depth, text) from None
        return tree

    def _terms(self) -> Iterator[Token]:
        """The tokens of the sum alone, with a number for each name."""
        text, read_to = self._text, 0
        while (token := next(self._tokens, None)) is not None:
            start, previous = token.start_pos or 0, self._previous
            if start < read_to:
                continue
            if token.type == "COMMENT":
                self.comment = token[1:].strip()
            if token.type != "WORD":
                yield token
            elif previous is None or previous.type in _BEFORE_A_TERM:
                yield self._number_for(token)
            elif previous.type in mistakes.WANTED_AFTER:
                raise mistakes.stray_text(text, start, previous)
            elif _TIMES_A_NAME.match(text, start):
                self._go_on_from(start + 1)
                yield token.update("TIMES", token[0])
            elif not self.edge and (edge := chat.EDGE.match(text, start)):
                self.edge, read_to = token.update(value=edge[1]), edge.end()
            elif text[start - 1].isspace() and not self._depth:
                self.comment = chat.trailing_words(text, start)
                return
            else:
                raise mistakes.stray_text(text, start, previous)

    def _number_for(self, word: Token) -> Token:
        start = word.start_pos or 0
        number, end = self._names.at(self._text, start)
        self.named[number] = None
        self._places.append((start, end, number))
        self._go_on_from(end)
        return word.update("NAME", str(number.value))

    def _go_on_from(self, place: int) -> None:
        """A name may hold what is no part of the notation, so the lexer starts again after it."""
        self._tokens = _PARSER.lex(" " * place + self._text[place:])

    def _follow(self, token: Token) -> None:
        self._depth += (token.type == "_OPEN") - (token.type == "_CLOSE")
        if self._depth > self._limits.expression_depth:
            raise mistakes.too_much("has too many levels", "expression_depth", self._limits)
        if self._in_dice and _MAY_EXPLODE.match(self._text, token.start_pos or 0):
            hint = (
                "Other rollers explode dice with x. Write 2d6!+3 to explode, or 2d6*3 to multiply."
            )
            raise mistakes.at(token, hint)
        if token.type == "D" or token.type in (*_BEFORE_A_TERM, "_CLOSE", "_LABEL"):
            self._in_dice = token.type == "D"


def _postfix(tree: Tree[Token], limits: Limits) -> Iterator[tuple[Step, Token | None]]:
    """Each step, and for an operator the sign that was typed."""
    waiting = [tree.children[0]]
    while waiting:
        match waiting.pop():
            case Token() as sign:
                yield _SIGNS[sign.type], sign
            case Tree(data="operation", children=[left, sign, right]):
                waiting += [sign, right, left]
            case Tree(data="positive", children=[_, operand]):
                waiting.append(operand)
            case Tree(data="negative", children=[sign, operand]):
                yield 0, None
                waiting += [sign, operand]
            case Tree(data="number", children=[Token() as number]):
                yield read_number(number, "total", limits), None
            case Tree() as dice:
                yield read_dice(dice, limits), None


def _bounds(
    placed: list[tuple[Step, Token | None]], spare: int, limits: Limits, stand_ins: bool
) -> tuple[int, int]:
    """The least and the most that can come out. Every value on the way must fit the limit too.
    With `stand_ins` for its names, a divisor may be 0 only by chance."""
    stack: list[tuple[int, int, bool]] = []
    for step, sign in placed:
        if isinstance(step, Dice):
            largest_pool = step.count + (spare if step.explodes else 0)
            least, most = _worths(step)
            low, high = step.counted(step.count) * least, step.counted(largest_pool) * most
            rolled = True
        elif isinstance(step, int):
            low, high, rolled = step, step, False
        else:
            *right, right_rolled = stack.pop()
            *left, left_rolled = stack.pop()
            if step == "/" and stand_ins and not right[0]:
                right = [1, 1]
            if step == "/" and (right_rolled or right[0] == 0):
                raise mistakes.at(sign, "Divide by a fixed number other than 0, as in 3d6 / 2.")
            corners = [OPERATORS[step](a, b) for a in left for b in right]
            low, high, rolled = min(corners), max(corners), bool(left_rolled or right_rolled)
        if max(high, -low) > min(limits.total, MAX_INTEGER):
            raise mistakes.too_much(f"could reach {max(high, low, key=abs):,}", "total", limits)
        stack.append((low, high, rolled))
    return stack[0][:2]


def _worths(dice: Dice) -> list[int]:
    """The least and the most that one die is worth."""
    return sorted(map(dice.as_pool().worth, (1, dice.sides)))


# One number, or one pool of dice such as `4d6ro1kh3`.


def read_number(token: Token, limit: str, limits: Limits) -> int:
    """The number typed, which the limit of that name bounds."""
    digits = token.lstrip("0") or "0"
    most: int = getattr(limits, limit)
    # Length first: int() refuses very long numbers with an error of its own.
    if len(digits) > len(str(most)) or int(digits) > most:
        what = {"dice": "asks for {} dice", "sides": "asks for {} sides"}.get(limit, "holds {}")
        raise mistakes.too_much(what.format(mistakes.shorten(digits)), limit, limits)
    return int(digits)


def read_dice(tree: Tree[Any], limits: Limits) -> Dice:
    parts: list[Any] = tree.children
    how_many, _, size, *suffixes = parts
    count = 1 if how_many is None else read_number(how_many, "dice", limits)
    if count == 0:
        raise mistakes.at(how_many, "Roll at least one die.")
    fate = size.type == "FATE"
    sides = read_number(size.update(value=_SIDES.get(size.type, size)), "sides", limits)
    if sides == 0:
        raise mistakes.at(size, "A die has at least one side. Percentile dice are d% or d100.")

    given: dict[str, list[Any]] = {}
    for suffix in suffixes:
        if suffix.data in given:
            raise mistakes.at(suffix.children[0], _ONLY_ONE[suffix.data])
        if fate and suffix.data != "keep":
            hint = "Fate dice are added up. They are never exploded, rerolled or counted."
            raise mistakes.at(suffix.children[0], hint)
        given[suffix.data] = suffix.children
    explodes = "explode" in given
    reroll = _reroll(given["reroll"], sides, limits) if "reroll" in given else None
    keep = _keep(given["keep"], count, explodes, limits) if "keep" in given else None
    if explodes and (sides == 1 or reroll == Reroll(1, sides - 1, once=False)):
        hint = "This die always ends on its top face, so it would explode for ever. Remove the !."
        raise mistakes.at(given["explode"][0], hint)
    reach = _successes(given["successes"], sides, limits) if "successes" in given else (None, None)
    return Dice(count, sides, explodes, reroll, keep, *reach, fate)


def _successes(tokens: list[Any], sides: int, limits: Limits) -> tuple[int | None, int | None]:
    """The face that a success is at least, or else at most."""
    sign, number = tokens
    face = read_number(number, "total", limits)
    if not 1 <= face <= sides:
        hint = f"A d{sides} has no such face. {sign} counts single dice, and never tests a total."
        raise mistakes.at(number, hint)
    return (face, None) if sign in (">=", "≥") else (None, face)


def _reroll(tokens: list[Any], sides: int, limits: Limits) -> Reroll:
    word, comparison, number = tokens
    face = read_number(number, "total", limits)
    first, last = {"<": (1, face - 1), ">": (face + 1, sides)}.get(comparison, (face, face))
    reroll = Reroll(max(first, 1), min(last, sides), once=word.lower() == "ro")
    if reroll.width < 1:
        hint = f"A d{sides} has no such face to reroll. < and > are strict: ro<3 is 1 and 2."
        raise mistakes.at(word, hint)
    if reroll.width == sides and not reroll.once:
        hint = f"Every face of a d{sides} would be rerolled, for ever. Leave one that stands."
        raise mistakes.at(word, hint)
    return reroll


def _keep(tokens: list[Any], pool: int, explodes: bool, limits: Limits) -> Keep:
    word, number = tokens
    count = 1 if number is None else read_number(number, "dice", limits)
    action, end = word.lower()
    keep = Keep("keep" if action == "k" else "drop", "highest" if end == "h" else "lowest", count)
    if keep.action == "drop" and count >= pool:
        raise mistakes.at(word, f"Dropping {count} of {pool} leaves no dice. Drop fewer.")
    if keep.action == "keep" and count == 0:
        raise mistakes.at(word, "Keep at least one die.")
    if keep.action == "keep" and count > pool and not explodes:
        raise mistakes.at(word, f"You cannot keep {count} of {pool}. Roll more, or keep fewer.")
    return keep
