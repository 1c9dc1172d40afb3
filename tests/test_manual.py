"""The manual's commands run, and its links and its table of settings hold."""

import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest
from helpers import ROOT, blocks

from memgp.engine.search.tuning import Tuning

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


@pytest.mark.parametrize("page", ["docs/concepts.md", "docs/tutorial.md", "docs/examples.md"])
def test_a_pages_commands_and_code_run(page, memgp, light_studies, monkeypatch):
    Path("docs").mkdir()
    shutil.copy(ROOT / "docs/trials.csv", "docs")
    for line in "".join(blocks(page, "sh")).splitlines():
        # A run on a file goes on for a while after it has its program.
        sooner = ["--set", "settle=40"] if line.startswith("memgp train docs/") else []
        ran = memgp(*shlex.split(line, comments=True)[1:], *sooner)
        assert ran.status == 0, ran.err
    monkeypatch.setattr(sys, "path", [".", *sys.path])
    exec("\n".join(blocks(page, "python")), {})


def test_the_file_gives_the_program_that_the_manual_shows(memgp):
    printed = memgp("train", ROOT / "docs/trials.csv", "--group", "subject", "--generations", 30).out
    assert blocks("docs/examples.md", "text")[1] in printed


def test_the_table_of_settings_has_each_with_its_default_and_its_meaning():
    table = (ROOT / "docs/search.md").read_text()
    for name, rule in Tuning.rules().items():
        default = f"{rule.default:g}" if type(rule.default) is float else str(rule.default).lower()
        assert f"| `{name}` | {default} | {rule.help} |" in table


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere():
    broken = []
    for page in PAGES:
        for file, anchor in re.findall(r"\]\((?!http)([\w./-]*)#?([\w-]*)\)", page.read_text()):
            target = page.parent / file if file else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {file}#{anchor}")
    assert broken == []
