import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from experiment_files import PUBLISHED, RECORDED, load_experiment
from regretcheck import api
from regretcheck.errors import InputError
from regretcheck.experiments import Standing, findings
from regretcheck.experiments.comparisons import compare
from regretcheck.experiments.contenders import contenders_of
from regretcheck.experiments.definition import load_protocols, read_definition
from regretcheck.experiments.intervals import mean_and_margin
from regretcheck.experiments.record import Record, read_record


def decide(claim, record_of, reverse=False):
    names = [name for each in RECORDED[claim].experiments for name in load_protocols(PUBLISHED[each])]
    records = {name: record for name in names if (record := record_of(name))}
    return findings.decide(RECORDED[claim], records, reverse=reverse)


def invented(name, level, profile=None, rows=10**6, **changes):
    """A record in which a contender's regret and seconds are `level` of it, plus noise of 1%.

    The runs also differ by a large shared factor, which only a paired comparison sees through.
    """
    name, _, reading = name.partition(".")
    profile = profile or reading or "full"
    experiment = load_experiment(name, profile).changed(**changes)
    rng = np.random.default_rng(0)

    def standing(each, runs):
        final = level(each) * np.linspace(0.6, 1.4, runs) * rng.normal(1, 0.01, runs)
        return Standing(
            label=each.label,
            method=each.method,
            swept=each.swept,
            setting=each.candidates[0],
            settings_tried=1,
            settings_diverged=0,
            runs_diverged=0,
            curve=[final.mean()],
            margin=[1.0],
            halfway=(0.7 * final).tolist(),
            final=final.tolist(),
            select_seconds=final.tolist(),
            total_seconds=final.tolist(),
        )

    contenders, playoff = contenders_of(experiment), experiment.playoff
    return Record(
        experiment=experiment,
        profile=profile,
        seed=0,
        data=None,
        rows=rows,
        cpu_seconds=0.0,
        rounds=[experiment.horizon],
        standings=[standing(each, experiment.runs) for each in contenders],
        playoff=[
            standing(each, playoff.runs) for each in contenders if playoff and each.method in playoff.methods
        ],
    )


def levels(others=110, **by_method):
    return lambda each: by_method.get(each.method.replace("-", "_"), others)


AS_PUBLISHED = {
    "scfd.exp-synthetic-regret": levels(CBSCFD=100),
    "scfd.exp-time": levels(CBRAP=100, LinUCB=300),
    "scfd.exp-classification": levels(CBSCFD=100),
    "scfd.exp-robustness": lambda each: 100 * (2 if each.method != "CBSCFD" and each.swept["reg"] > 1 else 1),
    "lmc.exp-linear-fixed": levels(LMC_TS=100),
    "lmc.exp-linear": levels(LMC_TS=100),
    "lmc.exp-logistic": levels(LMC_TS=100),
    "lmc.exp-quadratic": levels(LMC_TS=100, Neural_LinUCB=130, LinUCB=200, LinTS=200),
    "lmc.exp-quadratic.lead": levels(LMC_TS=100),
    "lmc.exp-uci": levels(LMC_TS=100, LinUCB=200, LinTS=200),
    "lmc.exp-cifar": levels(LMC_TS=100),
    "lmc.exp-few-steps": lambda each: 110 if each.swept["steps"] < 100 else 100,
    "lmc.table-2": levels(LMC_TS=100),
}


@pytest.mark.parametrize("claim", AS_PUBLISHED)
def test_each_rule_can_hold_and_fail_but_only_at_the_papers_scale(claim):
    level = AS_PUBLISHED[claim]
    assert decide(claim, lambda name: invented(name, level)).verdict == "holds"
    assert decide(claim, lambda name: invented(name, level), reverse=True).verdict == "refuted"
    assert decide(claim, lambda name: None).verdict == "undecided"
    small = decide(claim, lambda name: invented(name, level, "quick"), reverse=True)
    assert small.verdict == "undecided"
    assert "no reproduction" in small.evidence


def test_a_tie_is_undecided_without_a_margin_and_refutes_with_one():
    assert decide("scfd.exp-synthetic-regret", lambda name: invented(name, levels())).verdict == "undecided"
    level = decide("lmc.exp-uci", lambda name: invented(name, levels(LinUCB=200, LinTS=200)))
    assert level.verdict == "refuted"
    assert "less regret than NeuralTS: no, any lead is under 5% (" in level.evidence


@pytest.mark.parametrize(
    ("lead", "spread", "verdict"),
    [(3, 1, "holds"), (1, 2, "refuted"), (3, 6, "undecided"), (-8, 1, "refuted")],
)
def test_a_small_lead_holds_if_it_is_clear_and_is_level_only_if_the_interval_is_short(lead, spread, verdict):
    record = invented("lmc-magic", levels(200))
    ours, rival = record.standings[-1], record.standings[0]
    rival.final[:] = [100.0] * 10
    ours.final[:] = 100 - lead + spread * np.tile([-1.0, 1.0], 5)
    [comparison] = compare(lambda _: [ours.beats(rival)], record, 1)
    assert comparison.verdict == verdict


def test_a_margin_that_the_file_did_not_state_decides_nothing():
    late = decide("scfd.exp-synthetic-regret", lambda name: invented(name, levels(), margin=0.05))
    assert (late.verdict, "other margin" in late.evidence) == ("undecided", True)


def test_a_finding_is_refuted_only_under_every_reading():
    def with_raw_pixels(raw):
        return lambda name: raw(name) if "raw-pixels" in name else invented(name, levels(CBSCFD=120))

    for raw, verdict in [
        (lambda name: invented(name, levels(CBSCFD=120)), "refuted"),
        (lambda name: invented(name, levels(CBSCFD=100)), "undecided"),
        (lambda name: invented(name, levels(CBSCFD=120), "full"), "undecided"),
        (lambda name: None, "undecided"),
    ]:
        assert decide("scfd.exp-classification", with_raw_pixels(raw)).verdict == verdict


def test_one_better_rival_refutes():
    beaten = decide("lmc.exp-linear", lambda name: invented(name, levels(LMC_TS=100, LinTS=90)))
    assert beaten.verdict == "refuted"
    assert "less regret than LinTS: no (-" in beaten.evidence
    assert "less regret than LinUCB: yes (+" in beaten.evidence


def test_a_verdict_that_depends_on_the_unstated_sketch_size_is_undecided():
    def level(each):
        return {10: 120, 50: 100}[each.swept["size"]] if each.method == "CBSCFD" else 110

    assert decide("scfd.exp-synthetic-regret", lambda name: invented(name, level)).verdict == "undecided"


def test_a_subset_of_the_data_decides_nothing_but_whole_data_can_refute():
    def with_a_cifar_subset(level):
        return lambda name: invented(name, level, rows=4000 if "cifar" in name else 60000)

    agreeing = decide("scfd.exp-classification", with_a_cifar_subset(levels(CBSCFD=100)))
    assert agreeing.verdict == "undecided"
    assert "4,000 rows of data, not 50,000" in agreeing.evidence
    assert decide("scfd.exp-classification", with_a_cifar_subset(levels(CBSCFD=120))).verdict == "refuted"


def test_the_interval_is_students_with_bonferronis_correction():
    a, b = np.random.default_rng(0).normal(size=(2, 10))
    mean, margin = mean_and_margin(a - b, comparisons=5)
    np.testing.assert_allclose(
        [mean - margin, mean + margin], stats.ttest_rel(a, b).confidence_interval(0.99)
    )


def test_a_verdict_from_a_record_says_so_with_its_scale_and_error_rate():
    assert RECORDED.keys() == AS_PUBLISHED.keys()
    for result in api.run(*RECORDED, jobs=1):
        assert (result.verdict, result.basis) == (result.expected, "statistical")
        for name in RECORDED[result.id].experiments:
            ran = read_record(PUBLISHED[name].with_suffix(".json")).experiment
            said = f"{name}, recorded earlier and not run now: {ran.runs:,} runs of {ran.horizon:,} rounds"
            assert said in result.evidence
        assert "The error rate is 5%" in result.evidence


@pytest.mark.parametrize(
    "path",
    [path for name, file in PUBLISHED.items() for path in file.parent.glob(f"{name}.*json")],
    ids=lambda p: p.stem,
)
def test_a_shipped_record_is_of_the_experiment_as_it_stands(path):
    record, name = read_record(path), path.name.partition(".")[0]
    played = record.experiment.model_copy(update={"device": None, "seed": record.seed})
    assert played == load_experiment(name, record.profile)
    for standing, contender in zip(record.standings, contenders_of(record.experiment), strict=True):
        assert standing.setting in contender.candidates
        assert standing.curve[-1] == pytest.approx(np.mean(standing.final), rel=1e-4)


def test_the_committed_samples_of_an_experiment_file_and_its_record_open():
    samples = Path(__file__).parents[1] / "samples"
    record = read_record(samples / "record-format-1.json")
    assert record.experiment == read_definition(samples / "experiment-format-1.toml").experiment("full")
    assert {each.label: round(each.curve[-1]) for each in record.standings} == {
        "LinUCB": 179,
        "LMC-TS": 213,
        "LinTS": 644,
        "ε-greedy": 729,
    }


def test_a_damaged_record_is_refused(tmp_path):
    path = tmp_path / "record.json"
    record = invented("lmc-steps", levels())
    path.write_bytes(record.to_bytes())
    assert read_record(path) == record
    text = path.read_text("utf-8")
    for damaged in (
        text[:200],
        text.replace('"format":1', '"format":2', 1),
        text.replace('"runs":10', '"runs":9'),
    ):
        path.write_text(damaged, "utf-8")
        with pytest.raises(InputError, match="no record of format 1"):
            read_record(path)


def test_the_manuals_table_gives_the_verdict_of_each_record():
    manual = (Path(__file__).parents[2] / "docs" / "experiments.md").read_text("utf-8")
    rows = re.findall(r"^\| (?:`(\S+)` )?\| (.*) \| (\w+).* \|$", manual.partition("## Method")[0], re.M)
    folders = {file.parent for file in PUBLISHED.values()}
    records = {path.stem: read_record(path) for folder in folders for path in folder.glob("*.json")}
    said, computed, claim = {}, {}, ""
    for named, finding, verdict in rows:
        check = RECORDED[claim := named or claim]
        names = tuple(re.findall(r"([\w-]+)\.png", finding) or check.experiments)
        said[claim, names] = verdict
        computed[claim, names] = findings.decide(replace(check, experiments=names), records).verdict
    assert said == computed
    assert {claim for claim, _ in said} == RECORDED.keys()
