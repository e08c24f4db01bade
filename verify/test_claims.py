"""One case for each claim, named by its id: `pytest verify -k scfd.lemma-3`.

A refutation is a passing test: its witness is certified again, and the violation asserted.
"""

import pytest
from hypothesis import given, settings

from regretcheck.engine import Inequality, Trial, catalog
from regretcheck.engine.judgement import expose, first_witness
from regretcheck.engine.replay import replay_witness
from regretcheck.engine.survey import trace
from regretcheck.strategies import cases


def each_claim(keep=lambda claim, schedule: True):
    """The default schedule's case bears the bare id, and the others add `:schedule`."""
    found = []
    for claim in catalog.all_claims():
        for index, schedule in enumerate(catalog.papers()[claim.paper].schedules or [None]):
            if keep(claim, schedule):
                name = f"{claim.id}:{schedule}" if index else claim.id
                group = pytest.mark.xdist_group(f"{claim.paper}-{schedule}")
                found.append(pytest.param(claim, schedule, id=name, marks=group))
    return pytest.mark.parametrize(("claim", "schedule"), found)


def holds(claim, schedule):
    return claim.expected_on(schedule) == "holds"


def universal(claim):
    return [check for check in claim.inequalities if not check.exists]


@each_claim()
def test_verdict(claim, schedule, result_of):
    found = result_of(claim, schedule).finding
    assert found.verdict == claim.expected_on(schedule), found.evidence
    if found.verdict == "refuted" and claim.inequalities:
        assert replay_witness(claim, found.witness).finding.witness == found.witness


@each_claim(lambda claim, schedule: holds(claim, schedule) and universal(claim))
def test_hypothesis_finds_no_violation(claim, schedule):
    for check in universal(claim):

        @settings(max_examples=20)
        @given(case=cases(check.subject, schedule))
        def no_violation(check, case):
            assert not [(t, found) for t, found in trace(check, case) if found.violated]

        no_violation(check)


@each_claim(holds)
def test_sabotage_is_caught(claim, schedule):
    """A wrong algorithm or a tightened bound makes the check fail, so passing it means something."""
    sabotaged = [check for check in claim.checks if check.sabotage is not None]
    assert sabotaged, "a claim that holds must declare a sabotage"
    for check in sabotaged:
        if not isinstance(check, Inequality):
            found = check.run(Trial(schedule=schedule or "", sabotaged=True))
            assert found.verdict == "refuted", found.evidence
        elif check.exists:
            stored = [
                each for each in catalog.stored_witnesses(claim) if each["subject"] == check.subject.name
            ]
            examples = [check.subject.scheduled(each["inputs"], schedule) for each in stored]
            assert first_witness(claim.id, check, examples)
            assert not first_witness(claim.id, check.sabotaged(), examples)
        else:
            assert expose(claim.id, check.sabotaged(), schedule), f"{check.sabotage} went unnoticed"
