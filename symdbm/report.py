"""Checked statements as one HTML page, which needs no script and no network."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from html import escape, unescape
from importlib.resources import files
from itertools import groupby, pairwise
from statistics import fmean
from typing import Any
from xml.etree.ElementTree import Element

import networkx as nx
from latex2mathml.converter import convert_to_element

from symdbm.errors import Verdict
from symdbm.steps.outcomes import Outcome
from symdbm.steps.results import Step

TAGS = re.compile(
    r"m(i|n|o|text|space|row|frac|sqrt|root|style|padded|phantom|sub|sup|subsup|under|over|underover|table|tr|td)"
)
ATTRIBUTES = re.compile(
    r"accent(under)?|columnalign|displaystyle|fence|form|largeop|linethickness|[lr]space|mathvariant|"
    r"(max|min)size|movablelimits|scriptlevel|separator|stretchy|width"
)
"""All of the converter's output that is let through. None of it links, loads or runs anything."""
ARGUMENTS = dict.fromkeys(["mfrac", "mroot", "msub", "msup", "munder", "mover"], 2)
POLICY = "default-src 'none'; style-src 'unsafe-inline'"
VERDICTS = Verdict.PROVED, Verdict.REFUTED, Verdict.INCOMPLETE, Verdict.UNDECIDED
WIDTH, HEIGHT, GAP, ROOM = 164, 24, 44, 24
"""A node of the graph and the gap between columns in pixels, and the characters that a node holds."""


def html(outcomes: Sequence[Outcome]) -> str:
    """The page. Whatever text the outcomes hold stays text."""
    graph = _dependencies(outcomes)
    counts = Counter(outcome.verdict for outcome in outcomes)
    tally = ", ".join(f"{counts[verdict]} {verdict}" for verdict in VERDICTS if counts[verdict])
    surprises = sum(not outcome.as_expected for outcome in outcomes)
    rows = "\n".join(
        f"<tr><td>{_link(i, o.id)}<td>{escape(o.title)}<td>{_verdict(o)}<td>{escape(o.scope)}" + _caveats(o)
        for i, o in enumerate(outcomes)
    )
    statements, slips = list[str](), list[str]()
    for i, outcome in enumerate(outcomes):
        (slips if outcome.slip or _is_slip(outcome) else statements).append(_statement(i, outcome, graph))
    sections = {
        "Summary": "<p>A statement's claim is its formula. Where it has none, only its steps are proved. "
        "An incomplete one rests on an argument in words. Cited facts are not checked."
        f"<table><thead><tr><th>Statement<th>Title<th>Verdict<th>Scope<tbody>\n{rows}</table>",
        "Dependencies": "<p>An arrow leads to a statement from one that it uses, unless a longer path does. "
        f"The colours are {', '.join(map(_badge, VERDICTS))}; a dashed statement is not in this report."
        f'<div class="scroll">{_drawing(graph)}</div>',
        "Statements": "\n".join(statements),
        "Slips": "\n".join(slips),
    }
    sections = {name: body for name, body in sections.items() if body}
    return (
        '<!doctype html>\n<html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">\n<title>symdbm proof report</title>'
        f"<style>\n{files('symdbm').joinpath('report.css').read_text('utf-8')}</style>\n"
        f"<h1>Proof report</h1><p>{tally}. <b>{len(outcomes) - surprises} of {len(outcomes)}</b> "
        "have the verdict that their script expects.</p><nav>"
        + " ".join(f'<a href="#{name.lower()}">{name}</a>' for name in sections)
        + "</nav>\n"
        + "".join(f'<section id="{x.lower()}"><h2>{x}</h2>{body}</section>\n' for x, body in sections.items())
    )


def _statement(number: int, outcome: Outcome, graph: Any) -> str:
    facts = {
        "Claim": "<br>".join(map(escape, filter(None, [outcome.claim, *outcome.definitions]))),
        "Scope": escape(outcome.scope),
        "Rests on": ", ".join(_link(node, graph.nodes[node]["id"]) for node in graph.predecessors(number)),
        "Cited, not checked": "<br>".join(map(escape, outcome.cited)),
        "In words, not checked": "<br>".join(map(escape, outcome.unchecked)),
        "Note": "<br>".join(map(escape, outcome.remarks)),
    }
    source = " · ".join(filter(None, [outcome.id, outcome.slip, outcome.source]))
    return (
        f'<article id="s{number}"><h3>{escape(outcome.title)} {_verdict(outcome)}</h3>'
        f"<small>{escape(source)}</small><p>{escape(outcome.words)}</p>{_math(outcome.latex)}<dl>"
        + "".join(f"<dt>{name}<dd>{fact}" for name, fact in facts.items() if fact)
        + "</dl><ol>\n"
        + "\n".join(map(_step, outcome.steps))
        + "</ol></article>"
    )


def _step(step: Step) -> str:
    lines = f"<pre>{escape(chr(10).join(step.lines))}</pre>" if step.lines else ""
    if len(step.lines) > 4 and not step.witness:
        lines = f"<details><summary>{len(step.lines)} lines of detail</summary>{lines}</details>"
    formula = _math(step.latex) or (step.formula and f"<pre>{escape(step.formula)}</pre>")
    label = f"<small>[{escape(step.label)}]</small>"
    return f"<li>{_badge(step.word)} {escape(step.text)} {label}{formula}{lines}"


def _badge(word: str) -> str:
    return f'<span class="badge {word}">{word}</span>'


def _is_slip(outcome: Outcome) -> bool:
    return any(step.role == "printed" for step in outcome.steps)


def _caveats(outcome: Outcome) -> str:
    kinds = {"cited facts": outcome.cited, "arguments in words": outcome.unchecked}
    return "".join(f"; rests on {name}" for name, own in kinds.items() if own)


def _verdict(outcome: Outcome) -> str:
    words = [_badge(outcome.verdict)]
    if _is_slip(outcome) and outcome.verdict is Verdict.REFUTED:
        words.append("<small>as&nbsp;printed</small>")
    if not outcome.as_expected:
        words.append(f"<strong>expected {outcome.expected}</strong>")
    return " ".join(words)


def _link(node: int | str, name: str) -> str:
    return f'<a href="#s{node}">{escape(name)}</a>' if isinstance(node, int) else escape(name)


def _math(latex: str) -> str:
    if not latex:
        return ""
    try:
        # Browsers break no formula, so it is cut at each wide space.
        (row,) = convert_to_element(latex, display="block")
        cuts = groupby(row, lambda part: part.tag == "mspace" and part.get("width") in ("1em", "2em"))
        parts = ("".join(map(_mathml, part)) for space, part in cuts if not space)
        body = "".join(f'<math displaystyle="true"><mrow>{part}</mrow></math>' for part in parts)
    except Exception:  # the converter's errors have no base of their own
        body = ""
    return f'<div class="scroll formula">{body or f"<code>{escape(latex)}</code>"}</div>'


def _mathml(node: Element) -> str:
    """Written out afresh, since the converter's own writer lets markup through."""
    text = unescape(node.text or "")
    # The converter passes on as text the commands and alignment marks that it does not know.
    if not TAGS.fullmatch(node.tag) or re.search(r"\\[A-Za-z]|^&$", text) or "href" in node.attrib:
        raise ValueError(node.tag)
    if len(node) != ARGUMENTS.get(node.tag, len(node)):
        raise ValueError(node.tag)
    if node.tag == "mover" and unescape(node[1].text or "") == "―":  # Chromium does not stretch this bar
        return f'<mrow class="overline">{_mathml(node[0])}</mrow>'
    kept = "".join(f' {key}="{escape(x)}"' for key, x in node.items() if ATTRIBUTES.fullmatch(key))
    return f"<{node.tag}{kept}>{escape(text)}{''.join(map(_mathml, node))}</{node.tag}>"


def _dependencies(outcomes: Sequence[Outcome]) -> Any:
    """A node is an outcome's number, or the id of a statement that is used but not among them."""
    graph = nx.DiGraph()
    for i, outcome in enumerate(outcomes):
        graph.add_node(i, id=outcome.id, status=outcome.verdict.value)
    for i, outcome in enumerate(outcomes):
        for name in outcome.depends:
            # Users' ids need not be unique, and a doubtful one gets no link.
            found = [j for j, other in enumerate(outcomes) if other.id == name and _may_serve(other, outcome)]
            if len(found) != 1:
                graph.add_node(name, id=name, status="absent")
            graph.add_edge(found[0] if len(found) == 1 else name, i)
    return graph


def _may_serve(used: Outcome, user: Outcome) -> bool:
    """Whether the one rests on less than the other, and has the verdict that the other saw."""
    seen = {
        step.found for step in user.steps if step.kind == "earlier statement" and step.depends[0] == used.id
    }
    return len(used.depends) < len(user.depends) and seen <= {used.as_step().found}


def _drawing(graph: Any) -> str:
    reduced = nx.DiGraph()
    reduced.add_nodes_from(graph)
    kept = nx.transitive_reduction(graph)
    reduced.add_edges_from(edge for edge in graph.edges if kept.has_edge(*edge))
    at: dict[Any, tuple[int, float]] = {}
    alone, arrows, top = list(nx.isolates(reduced)), [], 0.0
    for part in nx.weakly_connected_components(reduced):
        if len(part) > 1:
            places, paths, height = _layered(reduced, [node for node in reduced if node in part])
            at |= {node: (x, top + y) for node, (x, y) in places.items()}
            arrows += [_arrow(at[node] for node in path) for path in paths]
            top += height + HEIGHT / 2
    across = max([min(len(alone), 4), *(x + 1 for x, _ in at.values())])
    at |= {node: (k % across, top + (k // across + 0.5) * (HEIGHT + 8)) for k, node in enumerate(alone)}
    boxes = []
    for node, data in graph.nodes.items():
        x, y, name = at[node][0] * (WIDTH + GAP), round(at[node][1]), data["id"]
        short = name if len(name) <= ROOM else name[: ROOM - 1] + "…"
        box = (
            f'<g class="{data["status"]}"><title>{escape(name)}: {data["status"]}</title>'
            f'<rect x="{x}" y="{y - HEIGHT // 2}" width="{WIDTH}" height="{HEIGHT}" rx="5"/>'
            f'<text x="{x + WIDTH // 2}" y="{y + 4}">{escape(short)}</text></g>'
        )
        boxes.append(f'<a href="#s{node}">{box}</a>' if isinstance(node, int) else box)
    width = max(across * (WIDTH + GAP) - GAP, 0) + 2
    height = max((y for _, y in at.values()), default=0) + HEIGHT
    return (
        f'<svg viewBox="-1 0 {width} {height:.0f}" width="{width}" style="min-width: {width * 3 // 4}px">'
        '<marker id="tip" refX="6" refY="3" markerWidth="6" markerHeight="6" orient="auto">'
        '<polygon points="0,0 6,3 0,6"/></marker>\n' + "\n".join(arrows + boxes) + "</svg>"
    )


def _layered(graph: Any, nodes: list[Any]) -> tuple[dict[Any, tuple[int, float]], list[list[Any]], float]:
    """The column and height of each node, and each edge with a waypoint in every column that it passes."""
    level = {
        node: x for x, nodes in enumerate(nx.topological_generations(graph.subgraph(nodes))) for node in nodes
    }
    for node in sorted(nodes, key=level.__getitem__, reverse=True):
        level[node] = min((level[user] - 1 for user in graph[node]), default=level[node])
    paths = [[a, *((a, x) for x in range(level[a] + 1, level[b])), b] for a, b in graph.edges(nodes)]
    routes = nx.Graph(edge for path in paths for edge in pairwise(path))
    level |= {node: node[1] for node in routes if node not in graph}
    columns = [[node for node in routes if level[node] == x] for x in range(max(level.values()) + 1)]
    room = {node: HEIGHT + 8 if node in graph else 10 for node in routes}
    height, y = max(sum(map(room.__getitem__, column)) for column in columns), dict.fromkeys(routes, 0.0)
    # Each sweep sorts a column by where its neighbours are, which undoes most crossings.
    for column in (columns + columns[::-1]) * 6:
        column.sort(key=lambda node: fmean(y[other] for other in routes[node]))
        below, stretch = 0.0, height / sum(map(room.__getitem__, column))
        for node in column:
            y[node], below = below + room[node] * stretch / 2, below + room[node] * stretch
    return {node: (level[node], y[node]) for node in routes}, paths, height


def _arrow(points: Iterable[tuple[int, float]]) -> str:
    hops = [
        f"{x * (WIDTH + GAP) - GAP} {start:.0f} c{GAP // 2} 0 {GAP // 4} {rise} {GAP - 6} {rise} h6"
        for (_, start), (x, end) in pairwise(points)
        for rise in [round(end) - round(start)]
    ]
    return f'<path d="M{" L".join(hops)}" marker-end="url(#tip)"/>'
