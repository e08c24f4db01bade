"""The record of the long searches is read, and topped up rather than begun again."""

import json
import runpy
import shutil
from pathlib import Path

ROOT = Path(__file__).parents[2]
CAMPAIGN = runpy.run_path(str(ROOT / "benchmarks" / "fuzz_campaign.py"))


def test_a_later_run_tops_up_the_record_and_its_note(tmp_path):
    for name in "searches.json", "searches.md":
        shutil.copy(ROOT / "proofs_notes" / name, tmp_path)
    before = json.loads((tmp_path / "searches.json").read_text())["claims"]
    topped, left = "lmc.lemma-c.1.corrected", "lmc.eq-b.12"
    wanted = {topped: before[topped]["seconds"] + 0.3, left: before[left]["seconds"]}
    after = CAMPAIGN["top_up"](tmp_path, wanted)
    assert after[topped]["seeds"] > before[topped]["seeds"]
    assert after[topped]["cases"] > before[topped]["cases"]
    assert after | {topped: None} == before | {topped: None}
    assert json.loads((tmp_path / "searches.json").read_text())["claims"] == after
    assert (tmp_path / "searches.md").read_text(encoding="utf-8").endswith(CAMPAIGN["table"](after))
