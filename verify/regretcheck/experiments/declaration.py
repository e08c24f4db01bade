"""The papers' empirical claims. This module is light to import, as every list of claims loads it."""

from regretcheck.engine import Claim, Finding, Procedure, Trial, Verdict, claim
from regretcheck.engine.declaration import Defect


def recorded_claim(
    claim_id: str, where: str, statement: str, expected: Verdict, defect: Defect | None = None
) -> Claim:
    """A claim that each run decides anew, by its rule in `rules`, from the records in the package."""

    def run(trial: Trial) -> Finding:
        from regretcheck.experiments.findings import decide
        from regretcheck.experiments.record import shipped_record

        return decide(claim_id, shipped_record, reverse=trial.sabotaged)

    check = Procedure(run, sabotage="the recorded differences with their signs reversed")
    return claim(claim_id, where, statement, note="experiments", expected=expected, defect=defect)(check)
