"""One journey in a stock Firefox, which Playwright cannot drive but Marionette can."""

import shutil

import pytest
from marionette_driver import By
from marionette_driver.marionette import Marionette

from tests.console.ground import places
from tests.console.screen import deal, link_for
from tests.support.server import WAIT, until

# Marionette already turns off updates, studies, telemetry and safe browsing. With no names
# resolved, whatever is left cannot leave this machine.
OFFLINE = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "dom.push.connection.enabled": False,
}
_NOTE_FAULTS = """const faults = (window.faults = []);
for (const type of ["error", "unhandledrejection", "securitypolicyviolation"])
  window.addEventListener(type, (event) => faults.push(event.message ?? type));"""


@pytest.fixture
def firefox(tmp_path):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if program is None:
        pytest.skip("NO FIREFOX: install it to test the console there")
    browser = Marionette(
        bin=program, port=0, headless=True, prefs=OFFLINE, workspace=tmp_path, gecko_log=tmp_path
    )
    try:
        browser.start_session()
        browser.timeout.implicit = WAIT
        browser.set_window_rect(width=1366, height=1000)
        yield browser
    finally:
        browser.cleanup()


def test_a_player_rolls_checks_a_proof_moves_and_casts_in_firefox(firefox, battle):
    def find(tag, words):
        return firefox.find_element(By.XPATH, f"//{tag}[contains(., '{words}')]")

    def token(unit):
        return firefox.find_element(By.CSS_SELECTOR, f"[data-unit={unit}] .reach")

    gm, ana, *_ = battle
    deal(gm, ["force"], ["nullify"])
    firefox.navigate(link_for(ana))
    firefox.execute_script(_NOTE_FAULTS, sandbox=None)
    find("article", "20 / 20")

    find("button", "Roll a d20").click()
    find("p", "Ana rolls 1d20")
    [*_, roll] = ana.get("/rolls")["rolls"]
    assert firefox.find_element(By.CLASS_NAME, "total").text == str(roll["total"])
    find("button", f"Case of roll {roll['roll']}").click()
    case = find("dialog", "Checked in this browser: the proof holds")
    assert case.value_of_css_property("background-color") == "rgb(253, 248, 236)"
    firefox.execute_script("history.back()")
    until(lambda: firefox.execute_script("return !document.querySelector('dialog')"))

    find("nav/button", "Battle").click()
    mouse = firefox.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
    mouse.pointer_move(0, 0, origin=token("guard")).pointer_down()
    mouse.pointer_move(40, 0, duration=50, origin="pointer").pointer_up().perform()
    until(lambda: places(ana)["guard"][0] > 22)
    assert places(ana)["guard"][1] == 35

    find("button", "Seer casts Blast").click()
    token("brute").click()
    find("li", "50% Success")
    find("button", "Play it").click()
    find("section", "Seer’s Blast on Brute")
    assert gm.state()["battle"]["step"] == "thwart"
    assert firefox.execute_script("return window.faults", sandbox=None) == []
