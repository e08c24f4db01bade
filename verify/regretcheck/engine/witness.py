"""Floats search, exact numbers judge: certificates, and the JSON in which they are kept."""

import json
from pathlib import Path
from typing import Any

from regretcheck.arithmetic import Real, Undecidable, approximate, certifying
from regretcheck.engine.declaration import Inequality
from regretcheck.engine.fields import Case
from regretcheck.engine.relations import relations, sides
from regretcheck.engine.results import Witness
from regretcheck.errors import InputError

FORMAT = 1
MOST_BYTES = 4 * 2**20
# Intervals widen at every shrink or step, so a case left open is tried again with more bits.
_PRECISIONS = (192, 1024)


def certify(claim_id: str, check: Inequality[Any], case: Case) -> Witness | None:
    """A witness, if exact or interval arithmetic shows that the case meets the hypotheses and fails.

    None says that it certainly does not. If the precision leaves that open, `Undecidable` is raised.
    """
    for bits in _PRECISIONS[:-1]:
        try:
            return _certify(claim_id, check, case, bits)
        except Undecidable:
            continue
    return _certify(claim_id, check, case, _PRECISIONS[-1])


def _certify(claim_id: str, check: Inequality[Any], case: Case, bits: int) -> Witness | None:
    doubt = None
    with certifying(bits):
        for index, view in enumerate(check.subject.views(case, exact=True, fault=check.fault), start=1):
            try:
                found = relations(check.statement(view), check.tighten)
            except Undecidable as error:
                doubt, found = error, []
            for relation in found:
                try:
                    left, right = map(Real.of, sides(relation))
                    if left > right:
                        return _witness(claim_id, check, case, index, left, right)
                except Undecidable as error:
                    doubt = error
    if doubt is not None:
        raise doubt
    return None


def _witness(
    claim_id: str, check: Inequality[Any], case: Case, index: int, left: Real, right: Real
) -> Witness:
    return {
        "format": FORMAT,
        "claim": claim_id,
        "subject": check.subject.name,
        "inputs": check.subject.to_json(case),
        "round": index,
        "left": repr(left),
        "right": repr(right),
        "arithmetic": "rational" if left.is_rational and right.is_rational else "interval",
    }


def describe(witness: Witness) -> str:
    """The violation in one line."""
    left, right = (_short(witness[side]) for side in ("left", "right"))
    when = f" in round {witness['round']}" if witness["round"] > 1 else ""
    return f"{left} > {right}{when}, certified in {witness['arithmetic']} arithmetic"


def _short(side: str) -> str:
    """An interval's midpoint to six digits; a short rational as it is."""
    middle = side.removeprefix("[").partition(" +/-")[0]
    if middle.startswith("+/-"):
        return "0"
    if len(middle) <= 10:
        return middle
    try:
        value = approximate(Real.parse(middle))
    except ValueError:
        return middle
    return f"{value:.6g}" if 0 < abs(value) < float("inf") else middle


def read_witness(path: Path) -> Witness:
    """Check the envelope. The inputs are checked by the subject that runs them."""
    try:
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    if len(data) > MOST_BYTES:
        raise InputError(f"{path} is larger than a witness may be ({MOST_BYTES // 2**20} MiB)")
    try:
        witness = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid JSON: {error}") from error
    if not isinstance(witness, dict) or type(witness.get("format")) is not int or witness["format"] < 1:
        raise InputError(f'{path} is not a witness: it has no "format" number')
    if witness["format"] > FORMAT:
        raise InputError(f"{path} has format {witness['format']}, newer than this version reads ({FORMAT})")
    for key, kind in ("claim", str), ("subject", str), ("inputs", dict):
        if not isinstance(witness.get(key), kind):
            raise InputError(f'{path} is not a witness: "{key}" is missing or of the wrong kind')
    return witness


def write_witness(witness: Witness, path: Path) -> None:
    """One input a line, so that a person can read and alter it."""

    def lines(entries: dict[str, Any], indent: str) -> str:
        body = ",\n".join(
            f"{indent}  {json.dumps(key)}: {lines(value, '  ') if key == 'inputs' else json.dumps(value)}"
            for key, value in entries.items()
        )
        return f"{{\n{body}\n{indent}}}"

    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(lines(witness, "") + "\n", encoding="utf-8")


def spell_out(witness: Witness) -> str:
    return f"{spell_inputs(witness['inputs'])}\n  gives {describe(witness)}"


def spell_inputs(inputs: dict[str, Any]) -> str:
    """For a person to read: one row of an array a line."""

    def inline(value: Any) -> str:
        return f"({', '.join(map(inline, value))})" if isinstance(value, list) else str(value)

    lines = []
    for name, value in inputs.items():
        if isinstance(value, list) and isinstance(value[0], list):
            lines += [
                f"  {name}:",
                *(f"  {index:>4}  {inline(row)}" for index, row in enumerate(value, start=1)),
            ]
        else:
            lines.append(f"  {name} = {inline(value)}")
    return "\n".join(lines)
