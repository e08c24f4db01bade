import csv
from dataclasses import replace

import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy import stats

from regretcheck import api
from regretcheck.errors import InputError
from regretcheck.experiments import Prediction, least_regret
from regretcheck.experiments.comparisons import compare
from regretcheck.experiments.curves import plots_of
from regretcheck.experiments.fidelity import departures
from regretcheck.experiments.record import read_record
from regretcheck.report.drawing import draw

PLAYOFF = 'playoff = { methods = ["LMC-TS", "LinUCB"], runs = 5 }'


@pytest.fixture
def reproduce(tiny, tmp_path):
    """Runs the tiny experiment with this in place of its count of runs."""

    def run(lines, out="out", profiles="", **options):
        (path := tmp_path / "tiny.toml").write_text(tiny.replace("runs = 3", lines) + profiles, "utf-8")
        return api.reproduce(path, out=tmp_path / out, jobs=1, **{"profile": "full"} | options)

    return run


@pytest.fixture
def record(reproduce):
    return reproduce(f"runs = 3\nmargin = 0.05\n{PLAYOFF}").record


def finals(standings):
    return {each.label: each.final for each in standings}


def test_a_playoff_plays_the_next_seeds_with_the_tuned_settings(reproduce):
    ranking = reproduce(f"runs = 3\n{PLAYOFF}")
    longer = finals(reproduce("runs = 8", "longer").record.standings)
    assert finals(ranking.record.standings) == {label: final[:3] for label, final in longer.items()}
    assert finals(ranking.record.playoff) == {label: longer[label][3:] for label in ("LinUCB", "LMC-TS")}
    assert read_record(ranking.out / "record.json") == ranking.record
    shown = {rank["method"]: rank["regret"] for rank in ranking.to_json()["playoff"]}
    assert shown == pytest.approx({label: np.mean(longer[label][3:]) for label in ("LinUCB", "LMC-TS")}, 1e-4)
    assert "and a playoff of 5 runs" in str(ranking)
    with (ranking.out / "timings.csv").open() as file:
        assert [row["run"] for row in csv.DictReader(file) if row["method"] == "LinUCB"] == list("01234567")


def test_a_playoff_can_be_added_to_a_folder_but_not_changed_or_dropped(reproduce):
    reproduce("runs = 3")
    totals = []
    reproduce(f"runs = 3\n{PLAYOFF}", progress=lambda done, total: totals.append(total))
    assert totals[-1] == 5
    for changed in PLAYOFF.replace("5", "6"), PLAYOFF.replace("LinUCB", "Uniform"), "":
        with pytest.raises(InputError, match=r"other settings \(playoff\)"):
            reproduce(f"runs = 3\n{changed}")


def test_a_playoff_names_known_methods_and_a_profile_can_drop_it(reproduce):
    with pytest.raises(InputError, match="playoff: 'LMC-TS' is not among the methods, LinUCB, Uniform"):
        reproduce(f"runs = 3\n{PLAYOFF}", profiles="[profiles.few]\nmethods.LMC-TS = false", profile="few")
    dropped = reproduce(f"runs = 3\n{PLAYOFF}", profiles="[profiles.few]\nplayoff = false", profile="few")
    assert dropped.playoff == []


def test_the_playoff_alone_decides_its_pair_and_has_half_of_the_error_rate(record):
    first, later = finals(record.standings), finals(record.playoff)
    pair, other = compare(least_regret("LMC-TS"), record, 1)
    assert pair.text == "LMC-TS has less regret than LinUCB, in the playoff"
    for found, runs, rival, rate in (pair, later, "LinUCB", 0.025), (other, first, "Uniform", 0.0125):
        expected = stats.ttest_rel(runs[rival], runs["LMC-TS"]).confidence_interval(1 - rate)
        np.testing.assert_allclose(found.lead.mean + np.array([-1, 1]) * found.lead.margin, expected)


def test_a_prediction_that_needs_an_absent_method_stays_with_the_first_runs(record):
    def beats_the_average(standings):
        [ours] = standings.named("LMC-TS")
        rivals = np.mean([each.final for each in standings.rivals(ours)], axis=0)
        return [Prediction("better than average", rivals - ours.final)]

    alone = record.model_copy(update={"playoff": []})
    assert compare(beats_the_average, record, 1) == compare(beats_the_average, alone, 1)


@pytest.mark.parametrize(("lead", "wrong"), [(0, "holds"), (5, "refuted")])
@pytest.mark.parametrize("cap", [None, 1.3])
def test_a_wrong_verdict_is_no_more_common_than_the_error_rate_allows(record, lead, wrong, cap):
    """With no lead it must not hold, and with a lead of the whole margin it must not be refuted."""
    draws = np.random.default_rng(0).normal([[100 - lead], [100]], 15, (2000, 2, 30))
    verdicts = [judged(record, ours, rival, cap).verdict for ours, rival in draws]
    assert 0 < verdicts.count(wrong) < 0.02 * len(verdicts)  # one tail of 2.5 % is 1.25 %


def judged(record, ours, rival, cap):
    """The comparison in a playoff with these final regrets."""
    playoff = record.experiment.playoff.model_copy(update={"runs": len(ours), "cap": cap})
    drawn = [replace(each, final=final) for each, final in zip(record.playoff, (rival, ours), strict=True)]
    changes = {"experiment": record.experiment.changed(playoff=playoff), "playoff": drawn}
    return compare(least_regret("LMC-TS"), record.model_copy(update=changes), 1)[0]


def test_with_a_cap_a_ruinous_run_does_not_save_a_method_that_is_behind(record):
    rival, ours = np.full(40, 100.0), np.linspace(110, 130, 40)
    assert judged(record, ours, rival, None).verdict == "refuted"
    ours[0] = 8000
    assert judged(record, ours, rival, None).verdict == "undecided"
    capped = judged(record, ours, rival, 2.0)
    assert (capped.verdict, capped.capped.mean) == ("refuted", pytest.approx(-22.25))
    assert "no (-217.25 ± 459.2; -22.25 ± 5.1" in str(capped)


def test_a_cap_never_helps_a_prediction_to_hold_and_leaves_the_rivals_bad_runs_whole(record):
    steady, shaky = np.full(40, 100.0), np.array([8000.0, *np.linspace(50, 70, 39)])
    assert judged(record, shaky, steady, 2.0).verdict == "undecided"
    assert judged(record, steady, shaky, 2.0).verdict == "undecided"


def test_a_playoff_that_the_protocol_does_not_state_is_no_reproduction(record):
    assert departures(record, record.experiment) == []
    assert departures(record, record.experiment.model_copy(update={"playoff": None})) == ["other playoff"]


def test_a_record_with_part_of_its_playoff_is_refused(record, tmp_path):
    short = replace(record.playoff[0], final=record.playoff[0].final[1:])
    for playoff in [], record.playoff[:1], [short, record.playoff[1]]:
        (path := tmp_path / "record.json").write_bytes(
            record.model_copy(update={"playoff": playoff}).to_bytes()
        )
        with pytest.raises(InputError, match="no record of format 1"):
            read_record(path)


def test_a_method_keeps_its_colour_in_the_playoffs_plot(reproduce):
    ranking = reproduce(f"runs = 3\n{PLAYOFF.replace('LinUCB', 'Uniform')}")
    colours = []
    for plot in plots_of(ranking.record, None)[::2]:
        draw(axes := Figure().add_subplot(), plot)
        colours.append([line.get_color() for line in axes.lines])
    assert colours[1] == colours[0][1:]


def test_a_files_seed_is_played_unless_another_is_given(reproduce):
    stated = reproduce("runs = 3\nseed = 4").record
    given = reproduce("runs = 3", "given", seed=4).record
    assert (stated.seed, finals(stated.standings)) == (4, finals(given.standings))
    assert reproduce("runs = 3\nseed = 4", "other", seed=0).record.seed == 0
    assert reproduce("runs = 3\nseed = 4", "given").record.seed == 4
