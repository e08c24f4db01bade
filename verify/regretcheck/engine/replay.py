"""Certify a stored witness again. Only its inputs are believed."""

from regretcheck.arithmetic import Undecidable
from regretcheck.engine.declaration import Claim
from regretcheck.engine.results import Finding, Result, Witness
from regretcheck.engine.witness import certify, describe
from regretcheck.errors import InputError


def replay_witness(claim: Claim, stored: Witness) -> Result:
    checks = [check for check in claim.inequalities if check.subject.name == stored["subject"]]
    if not checks:
        raise InputError(f"{claim.id} has no check on the subject {stored['subject']!r:.60}")
    finding = Finding("undecided", f"These inputs are no counterexample to {claim.id}.", 1)
    for check in checks:
        try:
            witness = certify(claim.id, check, stored["inputs"])
        except Undecidable as error:
            finding = Finding("undecided", f"No violation of {claim.id} could be certified: {error}.", 1)
            continue
        if witness:
            finding = Finding(
                "holds" if check.exists else "refuted", f"{describe(witness)}.", 1, None, witness
            )
            break
    schedule = stored["inputs"].get("schedule")
    return Result(claim.id, claim.expected_on(schedule), schedule, finding)
