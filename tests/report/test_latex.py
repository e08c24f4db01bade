"""`show --latex`."""

import re
import shutil
import subprocess
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from regretcheck import Paper, Symbol, api, claim, forall
from regretcheck.cli import app
from regretcheck.engine import Catalog, InputError
from regretcheck.engine.results import Theorem
from regretcheck.report import document, tex_characters
from regretcheck.report.site import read_notes
from regretcheck.report.tex_markup import line, paragraphs
from regretcheck.variables import Scalar

CATALOG = Catalog.of()

AWKWARD = r"50% of R&D_1 #2 {x} ~^ \end{document} [a] <b> Dávid Łódź 数据 λ ≤ ½ Vᵀ V̂ θ̂ 10⁻³ ∎ " + "\x07"
FORMULAS = [
    r"\input{other}",
    r"\end{document}",
    r"\mymacro x",
    "x^",
    "x^2^3",
    "{x",
    "x}",
    r"\left(x",
    r"x\right)",
    r"\hat",
    r"\sqrt",
    "a&b",
    "5%",
    "x^^5c",
    r"\text{a_b}",
    r"\frac{1}",
    "x\\",
]
NOTE = r"""# A *note*

- [a link](https://example.org/a_b#c%20d), $λ\lt 1$ and $\text{é}$
  1. deep
     - deeper
       - deeper still
         - too deep for LaTeX
-

> $$\begin{pmatrix}1&2\\3&4\end{pmatrix}$$

| a | $\lvert b\rvert$ |
|---|---|
| [1] | *2* |
| * | |

```
[code] \end{verbatim}

  it's $x$
```

---
"""
PAPER = Paper("mine", AWKWARD, AWKWARD, AWKWARD, setting=AWKWARD, symbols=[Symbol("$x$", AWKWARD)])


@claim("mine.lemma_1", AWKWARD, " and ".join([AWKWARD, *(f"${each} $" for each in FORMULAS)]), name=AWKWARD)
@forall(x=Scalar(0, 1))
def lemma(x):
    return x, 1


def section(text, title):
    return text.partition(f"\\topic{{{title}}}")[2].partition("\\topic")[0]


def test_a_document_has_symbols_hypotheses_statement_witness_proof_and_citation():
    run = CliRunner().invoke(app, ["show", "scfd.lemma-3", "--latex"])
    text = api.show("scfd.lemma-3").to_latex()
    assert (run.exit_code, run.stdout) == (0, text)
    for title, words in {
        "Symbols": r"$\alpha_t$ & $\lambda+\Delta_t$",
        "Hypotheses": "One row arrives",
        "Statement": r"$\det\hat V_t\le",
        "Verdict": r"\textbf{refuted}. The buffer",
        "Witness": r"$m$ & \texttt{2} & the sketch's size",
        "Proof and discussion": "inequality of the means",
        "What the proof uses": "the small eigenvalues are equal",
        "Citation": "Cheng Chen",
        "Appendix": "Three schedules",
    }.items():
        assert words in section(text, title), title
    other = api.show("scfd.lemma-3", schedule="every_round").to_latex()
    assert (r"\textbf{holds}. The command" in other, section(other, "Witness")) == (True, "")


def test_an_experiment_is_not_given_the_hypotheses_of_the_theorems():
    assert "regulariser is at least 1" in section(api.show("lmc.theorem-4.2").to_latex(), "Hypotheses")
    assert "regulariser is at least 1" not in api.show("lmc.exp-uci").to_latex()


def test_a_proved_claim_gives_its_theorem_and_what_that_takes_as_given(monkeypatch):
    def proved(catalog, results):
        theorem = Theorem("t", "A.v", "Theorem t :\n  θ <= 1.", None, [])
        return [replace(each, assumes=["scfd.eq-13"], theorems=[theorem]) for each in results]

    monkeypatch.setattr(document, "with_proofs", proved)
    coq = section(api.show("scfd.theorem-2.corrected").to_latex(), "The proof in Coq")
    assert "given Equation (13)" in coq
    assert r"~~\texttt{$\theta$ {<}= 1." in coq


def test_it_is_not_json_too():
    run = CliRunner().invoke(app, ["show", "scfd.lemma-3", "--latex", "--json"])
    assert isinstance(run.exception, InputError)


def test_every_built_in_formula_and_letter_is_typeset():
    texts = [
        *read_notes(CATALOG).values(),
        *(f"{c.title} {c.statement} {c.why}" for c in CATALOG.claims.values()),
    ]
    texts += [f"{s.written} {s.meaning}" for paper in CATALOG.papers.values() for s in paper.symbols]
    formulas = {found for text in texts for found in re.findall(r"\$+([^$]+)\$+", text)}
    assert len(formulas) > 1000
    assert [each for each in formulas if tex_characters.formula(each).startswith(r"\texttt")] == []
    assert "U+" not in tex_characters.text("".join({*"".join(texts)}))


@pytest.mark.parametrize("formula", FORMULAS)
def test_what_is_not_plain_mathematics_stays_text(formula):
    assert tex_characters.formula(formula).startswith(r"\texttt{")


def test_text_stays_text():
    assert (
        line(r"5% R&D \input{x} á λ 数")
        == r"5\% R\&D \textbackslash{}input\{x\} \'{a} $\lambda$ {[}U+6570{]}"
    )


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="there is no pdflatex on the PATH")
@pytest.mark.parametrize("whose", ["built in", "awkward"])
def test_it_compiles(whose, tmp_path):
    if whose == "built in":
        text = api.show("lmc.eq-b.17").to_latex()
    else:
        letters = tex_characters.text("".join(map(chr, [*range(0x500), *range(0x1D00, 0x2300)])))
        commands = " ".join(f"\\ifdefined\\{name}\\else\\undefined\\fi" for name in tex_characters._COMMANDS)
        more = f"{paragraphs(NOTE)}\n\n{letters}\n\n{commands}\n\\end{{document}}\n"
        text = api.show("mine.lemma_1", paper=PAPER).to_latex().removesuffix("\\end{document}\n") + more
    (tmp_path / "claim.tex").write_text(text, encoding="ascii")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "-draftmode", "claim.tex"]
    done = subprocess.run(
        command, cwd=tmp_path, capture_output=True, text=True, errors="replace", timeout=300
    )
    assert done.returncode == 0, done.stdout[-1500:]
