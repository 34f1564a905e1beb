"""The map, worked by pointer and by finger. Places are in centimetres."""

_TO_PIXELS = """(svg, [x, y]) => {
  const point = new DOMPoint(x, y).matrixTransform(svg.getScreenCTM());
  return [point.x, point.y];
}"""


def token(screen, unit):
    return screen.find(f"[data-unit='{unit}']")


def places(member):
    return {id: (unit["x"], unit["y"]) for id, unit in member.state()["battle"]["units"].items()}


def pixel(screen, place):
    return screen.find(".felt svg").evaluate(_TO_PIXELS, list(place))


def drag(screen, start, end):
    first, last = pixel(screen, start), pixel(screen, end)
    mouse = screen.page.mouse
    mouse.move(*first)
    mouse.down()
    mouse.move(*last, steps=3)
    mouse.up()


def swipe(screen, start, end):
    """A real touch, which the browser may take for scrolling."""
    (x, y), (to_x, to_y) = pixel(screen, start), pixel(screen, end)
    way = [{"x": x + (to_x - x) * n / 4, "y": y + (to_y - y) * n / 4} for n in range(5)]
    touches = [("Start", way[:1]), *[("Move", [at]) for at in way[1:] + way[-1:]], ("End", [])]
    devtools = screen.context.new_cdp_session(screen.page)
    for kind, points in touches:
        devtools.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
