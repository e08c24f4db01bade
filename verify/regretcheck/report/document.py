"""One claim as a LaTeX document that stands alone."""

from collections.abc import Iterator, Sequence
from importlib.metadata import version

from regretcheck.engine import Catalog, Claim, Finding, Paper, Result, Symbol
from regretcheck.engine.results import Witness
from regretcheck.engine.witness import describe
from regretcheck.proofs.record import with_proofs
from regretcheck.report.glossary import Glossary
from regretcheck.report.inputs import witness_inputs
from regretcheck.report.tex_characters import code, text
from regretcheck.report.tex_markup import line, paragraphs, table, verbatim

_PREAMBLE = r"""\documentclass[11pt]{article}
\usepackage[T1]{fontenc}
\IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}
\usepackage[margin=2.5cm]{geometry}
\usepackage{amsmath,amssymb,array,graphicx,longtable}
\providecommand{\lt}{<}
\providecommand{\gt}{>}
% A displayed formula, set smaller if it is wider than the line.
\newsavebox{\formula}
\newcommand{\fitted}[1]{\sbox{\formula}{$\displaystyle#1$}%
  \[\ifdim\wd\formula>\linewidth\resizebox{\linewidth}{!}{\usebox{\formula}}\else\usebox{\formula}\fi\]}
% A section that starts a new page rather than leave its heading behind.
\newcommand{\topic}[1]{\par\vskip0pt plus8\baselineskip\penalty-100\vskip0pt plus-8\baselineskip
  \vskip8\baselineskip\penalty9999\vskip-8\baselineskip\vskip0pt\section*{#1}}
\setlength{\parindent}{0pt}
\setlength{\parskip}{.5em}
\setlength{\emergencystretch}{5em}
\renewcommand{\arraystretch}{1.2}
\begin{document}

"""
# A paper's note of this name defines what its other notes share.
_NOTATION = "notation"


def document(
    catalog: Catalog, claim: Claim, schedule: str | None, witness: Witness | None, note: str | None
) -> str:
    paper = catalog.papers[claim.paper]
    glossary = Glossary(paper, claim)
    notation = paper.notes_folder / paper.key / f"{_NOTATION}.md"
    shared = (
        notation.read_text("utf-8-sig") if note and claim.note != _NOTATION and notation.is_file() else ""
    )
    sections = {
        "Symbols": _symbols(glossary.statement.symbols),
        "Hypotheses": paragraphs(paper.setting) if claim.in_setting else "",
        "Statement": paragraphs(claim.statement),
        "Verdict": _verdict(catalog, claim, schedule),
        "Witness" if claim.expected_on(schedule) == "refuted" else "Example": (
            "".join(_witness(witness, glossary)) if witness else ""
        ),
        "Proof and discussion": _note(note, glossary) if note else "The claim has no note with a proof.",
        "The proof in Coq": "".join(_coq(catalog, claim, schedule)),
        "What the proof uses": "".join(_premises(catalog, claim, schedule)),
        "Citation": _citation(paper, claim),
        "Appendix": paragraphs(shared),
    }
    heading = f"{{\\raggedright\\Large\\bfseries {text(paper.name)}, {text(claim.title)}\\par}}\n\n"
    body = (f"\\topic{{{title}}}\n\n{content.strip()}\n\n" for title, content in sections.items() if content)
    return "".join([_PREAMBLE, heading, *body, "\\end{document}\n"])


def _symbols(symbols: Sequence[Symbol]) -> str:
    return table(([line(s.written), line(s.meaning)] for s in symbols), (0.22, 0.78)) if symbols else ""


def _verdict(catalog: Catalog, claim: Claim, schedule: str | None) -> str:
    expected = claim.expected_on(schedule)
    where = f" on the schedule {code(schedule)}" if schedule else ""
    why = f" {line(claim.why)}" if expected == "refuted" else ""
    command = f"regretcheck run {claim.id}{catalog.option}" + (f" --schedule {schedule}" if schedule else "")
    repair = catalog.claims.get(f"{claim.id}.corrected")
    repaired = f"\n\nIts repair is {text(repair.title)} ({code(repair.id)})." if repair else ""
    return (
        f"The verdict on record{where} is \\textbf{{{expected}}}.{why} "
        f"The command {code(command)} decides it afresh.{repaired}"
    )


def _witness(witness: Witness, glossary: Glossary) -> Iterator[str]:
    inputs, rows = witness_inputs(witness, glossary), []
    for each in inputs:
        name = line(each.symbol.written) if each.symbol else code(each.name)
        meaning = line(each.symbol.meaning) if each.symbol else ""
        meaning += r" (it is $F^\top F$, for these rows of $F$)" * each.is_factor
        rows.append([name, code(each.lines[0]), meaning])
        rows += (["", code(later), ""] for later in each.lines[1:])
    yield table(rows, (0.14, 0.46, 0.4))
    yield f"These inputs give {text(describe(witness))}."


def _note(note: str, glossary: Glossary) -> str:
    further = _symbols(glossary.beside_statement(note))
    preface = "Unless it gives a letter a meaning of its own, the note below also uses these symbols.\n\n"
    return (further and preface + further) + paragraphs(note)


def _coq(catalog: Catalog, claim: Claim, schedule: str | None) -> Iterator[str]:
    expected = claim.expected_on(schedule)
    [result] = with_proofs(catalog, [Result(claim.id, expected, schedule, Finding(expected, ""))])
    if result.theorems:
        given = "; ".join(f"{text(catalog.find(each).title)} ({code(each)})" for each in result.assumes)
        yield f"Coq proves it for all sizes{given and ', given '}{given}.\n\n"
    for theorem in result.theorems:
        yield f"In {code('coq/' + theorem.file)}:\n\n{verbatim(theorem.text)}"


def _premises(catalog: Catalog, claim: Claim, schedule: str | None) -> Iterator[str]:
    paper = catalog.papers[claim.paper]
    known = list(Glossary(paper, claim).statement.symbols)
    for name in claim.uses:
        if (premise := catalog.claims.get(name)) is None:
            yield f"{code(name)}, a claim of another paper.\n\n"
            continue
        yield f"\\textbf{{{text(premise.title)}}} ({code(name)}, {premise.expected_on(schedule)}). "
        yield f"{paragraphs(premise.statement)}\n\n"
        symbols = Glossary(catalog.papers[premise.paper], premise).statement.symbols
        yield _symbols([symbol for symbol in symbols if symbol not in known])
        known += symbols


def _citation(paper: Paper, claim: Claim) -> str:
    source = f"{text(paper.authors)}, \\emph{{{text(paper.title)}}}, {text(claim.where)}."
    role = "The statement above is a repair, and not the printed one. It is" if claim.repairs else "It is"
    checked = f"{role} the claim {code(claim.id)}, as checked with regretcheck {version('regretcheck')}."
    return f"{source} {checked} {line(paper.caution)}"
