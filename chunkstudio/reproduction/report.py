"""Writes the chapters as files of figures and tables, and as one self-contained HTML page."""

import base64
from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape
from pathlib import Path

from chunkstudio.base.files import write_bytes
from chunkstudio.base.progress import Progress
from chunkstudio.base.resources import resource_path
from chunkstudio.base.version import VERSION
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.figures.render.export import export_figure
from chunkstudio.figures.tables.export import export_table, html_table
from chunkstudio.figures.tables.table import Table
from chunkstudio.reproduction.exhibits import Chapter, Exhibit

REPORT_NAME = "report.html"
FIGURES, TABLES = "figures", "tables"

_TITLE = "Two papers, reproduced"
_PAPERS = (
    "Miles Osborne (2002), “Shallow Parsing using Noisy and Non-Stationary Training Material”, "
    "and Sandra Kübler and Eric Baucom (2011), “Fast Domain Adaptation for Part of Speech Tagging "
    "for Dialogues”. Columns marked “paper” and faint curves are theirs. Every other number was "
    f"measured by ChunkStudio {VERSION}."
)


def write_report(
    chapters: Sequence[Chapter], corpora: Mapping[str, Corpus], folder: Path, progress: Progress
) -> Path:
    """`corpora` are those that were used, each under the title of its role."""
    for exhibit in progress.each([each for chapter in chapters for each in chapter.exhibits]):
        for suffix in ("csv", "tex"):
            export_table(exhibit.table, folder / TABLES / f"{exhibit.name}.{suffix}")
        if exhibit.figure is not None:
            for suffix in ("pdf", "svg"):
                export_figure(exhibit.figure, folder / FIGURES / f"{exhibit.name}.{suffix}", "jmlr")
    style = resource_path("report.css").read_text(encoding="utf-8")
    page = [
        '<!DOCTYPE html>\n<html lang="en">\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{_TITLE}</title>\n<style>\n{style}</style>\n<h1>{_TITLE}</h1>\n<p>{_PAPERS}</p>",
        *_contents(chapters),
        *_findings(chapters),
        "<h2>Corpora</h2>",
        _table(_corpora_table(corpora)),
    ]
    for number, chapter in enumerate(chapters, start=1):
        page += _chapter(number, chapter, folder)
    write_bytes(folder / REPORT_NAME, "\n".join([*page, "</html>\n"]).encode())
    return folder / REPORT_NAME


def _contents(chapters: Sequence[Chapter]) -> Iterator[str]:
    yield "<ol>"
    for number, chapter in enumerate(chapters, start=1):
        states = {
            "skipped": chapter.skipped,
            "failed": chapter.failure,
            "data replaced": chapter.replacements,
        }
        state = "".join(f" ({name})" for name, applies in states.items() if applies)
        yield f'<li><a href="#chapter-{number}">{escape(chapter.title)}</a>{state}</li>'
    yield "</ol>"


def _findings(chapters: Sequence[Chapter]) -> Iterator[str]:
    findings = [finding for chapter in chapters for finding in chapter.findings]
    if findings:
        yield '<h2>Do the findings hold?</h2>\n<table class="findings">'
        for claim, holds, evidence in findings:
            verdict = '<td class="yes">Holds</td>' if holds else '<td class="no">Does not hold</td>'
            yield f"<tr>{verdict}<td><b>{escape(claim)}</b><br>{escape(evidence)}</td></tr>"
        yield "</table>"


def _corpora_table(corpora: Mapping[str, Corpus]) -> Table:
    return Table(
        ["Role", "Corpus", "Sentences", "Tokens", "Fingerprint"],
        [[role, c.name, len(c), c.token_count, c.fingerprint] for role, c in corpora.items()],
    )


def _chapter(number: int, chapter: Chapter, folder: Path) -> Iterator[str]:
    yield f'<h2 id="chapter-{number}">{number}. {escape(chapter.title)}</h2>'
    yield from _box("Skipped", filter(None, [chapter.skipped]), "warning")
    yield from _box("Failed", filter(None, [chapter.failure]), "warning")
    yield from _box("Where data was replaced", chapter.replacements, "warning")
    yield from _box("Where we differ", chapter.differences, "note")
    for exhibit in chapter.exhibits:
        yield from _exhibit(exhibit, folder)


def _box(title: str, remarks: Iterable[str], kind: str) -> Iterator[str]:
    if items := "".join(f"<li>{escape(remark)}</li>\n" for remark in remarks):
        yield f'<aside class="{kind}"><b>{title}</b>\n<ul>\n{items}</ul></aside>'


def _exhibit(exhibit: Exhibit, folder: Path) -> Iterator[str]:
    title = escape(exhibit.title)
    yield f"<h3>{title}</h3>"
    files = {"CSV": f"{TABLES}/{exhibit.name}.csv", "LaTeX": f"{TABLES}/{exhibit.name}.tex"}
    if exhibit.figure is not None:
        files |= {kind: f"{FIGURES}/{exhibit.name}.{kind.lower()}" for kind in ("PDF", "SVG")}
        picture = base64.b64encode((folder / files["SVG"]).read_bytes()).decode()
        yield f'<img alt="{title}" src="data:image/svg+xml;base64,{picture}">'
    for number, heading in enumerate(exhibit.table.header, start=1):
        if heading.endswith("(paper)"):
            cells = f"#{exhibit.name} tr > :nth-child({number})"
            yield f"<style>{cells} {{ color: var(--paper) }}</style>"
    yield f'<div id="{exhibit.name}">{_table(exhibit.table)}</div>'
    links = " · ".join(f'<a href="{path}">{kind}</a>' for kind, path in files.items())
    yield f'<p class="files">{links}</p>'


def _table(table: Table) -> str:
    return f'<div class="wide">{html_table(table)}</div>'
