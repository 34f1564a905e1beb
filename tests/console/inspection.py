"""Checks the page on show with axe-core, and measures it for fingers and eyes."""

from pathlib import Path

import pytest

from tests.support.wilds import OUR_WORDS

_AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"
_VIOLATIONS = """async () => {
  const { violations } = await axe.run({ resultTypes: ["violations"], preload: false });
  return violations.flatMap(({ id, nodes }) =>
    nodes.map((node) => `${id}: ${node.html}`));
}"""
# A link or a roll inside a sentence, and a mark on the timeline, are as large as their line.
_TOO_SMALL = """(touch) => {
  const top = [...document.querySelectorAll("dialog")].at(-1) ?? document.body;
  const shown = (selector) =>
    [...top.querySelectorAll(selector)].filter((each) => each.checkVisibility());
  const written = (each) => [...each.childNodes].some((node) => node.data?.trim());
  const controls = "button:not(.link, .roll, .pin, .span), select, summary, .tick, .chip";
  const small = (each) => {
    const { width, height } = each.getBoundingClientRect();
    return height < 43.5 || (each.matches(".icon-only") && width < 43.5);
  };
  const fine = (each) => written(each) && parseFloat(getComputedStyle(each).fontSize) < 12;
  const wide = document.documentElement.scrollWidth > document.documentElement.clientWidth;
  return [
    ...shown(":not(svg *)").filter(fine).map((each) => `small text: ${each.outerHTML}`),
    ...(touch ? shown(controls) : []).filter(small).map((each) => `small: ${each.outerHTML}`),
    ...(wide ? ["the page scrolls sideways"] : []),
  ];
}"""


def inspect(screen):
    if not _AXE.exists():
        pytest.skip("NO NODE: install Node 20 or later, and run `npm install`")
    page = screen.page
    screen.lacks("Fetching…")
    if not page.evaluate("'axe' in window"):
        page.evaluate(_AXE.read_text("utf-8"))
    touch = page.evaluate("matchMedia('(pointer: coarse)').matches")
    faults = page.evaluate(_VIOLATIONS) + page.evaluate(_TOO_SMALL, touch)
    assert not faults, "\n".join(faults)


def our_words(screen):
    """Folded text and the choices of pickers count too."""
    text = screen.page.evaluate(
        """() => [...document.body.querySelectorAll("*")]
            .flatMap((it) => [...it.childNodes].filter((node) => node.nodeType === Node.TEXT_NODE))
            .map((node) => node.data).join("\\n")"""
    )
    return [line for line in text.splitlines() if OUR_WORDS.search(line)]
