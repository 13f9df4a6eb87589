"""Brings a repository's patterns up to date, and writes them as one HTML page."""

from pathlib import Path

from wellworn.forge.remote import web_url
from wellworn.model.base import Model
from wellworn.report.findings import Findings, Reading
from wellworn.report.page import Page, render_page
from wellworn.report.sentences import backtested, headline
from wellworn.sources.whole_file import check_writable, write_whole
from wellworn.store import cases, proposals
from wellworn.usecases.patterns.backtest import last_backtest
from wellworn.usecases.patterns.detect import detect
from wellworn.usecases.patterns.mine import smallest_cluster
from wellworn.usecases.patterns.options import as_typed, last_options, with_options
from wellworn.usecases.proposals.outlook import Forecast, findings_of
from wellworn.usecases.workspace import Workspace


class Report(Model):
    path: Path
    patterns: int
    cases: int
    headline: str


def report(workspace: Workspace, output: Path) -> Report:
    check_writable(output)
    page = page_of(workspace)
    write_whole(output, render_page(page))
    found, read = page.findings, page.findings.reading
    return Report(
        path=output.absolute(), patterns=len(found.patterns), cases=read.changes + read.tasks, headline=headline(found)
    )


def page_of(workspace: Workspace) -> Page:
    """Detects afresh, which costs little while nothing is new. Other options would drop the patterns last shown."""
    if not workspace.git.find_commit("HEAD"):
        nothing = Findings(workspace.name, Reading(), smallest_cluster(workspace.settings.mining, 0))
        return Page(nothing, workspace.clock())
    options = last_options(workspace)
    detection = detect(with_options(workspace, options))
    forecast = Forecast(workspace)
    findings = findings_of(workspace, detection, forecast)
    shown = [one.pattern for one in findings.patterns]
    counted = {case for pattern in shown for case in pattern.counted_cases}
    tried = last_backtest(workspace)
    return Page(
        findings,
        made=workspace.clock(),
        cases=cases.find(workspace.store, counted),
        proposals=proposals.load(workspace.store),
        cautions={pattern.id: forecast.cautions(pattern) for pattern in shown},
        site=web_url(workspace.git),
        options=as_typed(options),
        backtest=backtested(tried.asked, tried.score) if tried and tried.commit == findings.reading.commit else "",
    )
