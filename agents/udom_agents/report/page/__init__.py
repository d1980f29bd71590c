"""A probe's report: one HTML file that needs nothing else."""

from functools import partial

import jinja2

from udom_agents.evaluation.figures import number, percent, spoken
from udom_agents.lab.probe.check import meaning
from udom_agents.lab.probe.probing import Probe
from udom_agents.report import examination, verdict
from udom_agents.report.findings import cause_lines, flags, remedy, side_effects
from udom_agents.report.page.drawings import draw_curve, draw_map
from udom_agents.report.page.tables import bars, check_rows, shaded, top_of


def render_page(probe: Probe, generator: str) -> str:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__name__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    words = (number, percent, spoken, meaning, remedy, flags, cause_lines)
    helpers = (*words, examination.notable, examination.verdict_on, bars, shaded, top_of)
    templates.filters |= {helper.__name__: helper for helper in helpers}
    return templates.get_template("report.html").render(
        generator=generator,
        probe=probe,
        design=probe.rules.design,
        headline=verdict.headline(probe),
        summary=verdict.summary(probe),
        agent_headline=probe.agent and examination.headline(probe, probe.agent),
        knows_key=verdict.knows_key(probe),
        side_effects=partial(side_effects, probe),
        shown=verdict.SHOWN,
        checks=check_rows(probe.checks),
        facts=probe.rules.summary.facts,
        map=draw_map(probe),
        curve=draw_curve(probe.frontier),
    )
