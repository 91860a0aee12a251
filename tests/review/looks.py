"""What every screen must satisfy, however wide it is and in either theme."""

import warnings
from pathlib import Path

DESKTOP, PHONE = {"width": 1280, "height": 720}, {"width": 375, "height": 667}
VIEWS = [(PHONE, "dark"), (DESKTOP, "light")]

_AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"
_VIOLATIONS = """async () => (await axe.run({ resultTypes: ["violations"], preload: false })).violations
  .filter(({ impact }) => ["serious", "critical"].includes(impact))
  .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`))"""
_TOO_WIDE = """[...document.querySelectorAll("html, main, dialog[open]")]
  .filter((each) => each.scrollWidth > each.clientWidth).map((each) => `${each.tagName} scrolls sideways`)"""


def check_looks(page):
    for size, scheme in VIEWS:
        page.set_viewport_size(size)
        page.emulate_media(color_scheme=scheme)
        assert not faults_in_view(page), (size, scheme)


def faults_in_view(page):
    if not _AXE.exists():
        warnings.warn(
            "Accessibility is not checked without axe-core, which `make test` installs", stacklevel=1
        )
        return page.evaluate(_TOO_WIDE)
    if not page.evaluate("Boolean(window.axe)"):
        page.evaluate(_AXE.read_text("utf-8"))
    return page.evaluate(_TOO_WIDE) + page.evaluate(_VIOLATIONS)
