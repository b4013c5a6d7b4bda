"""Turns one run of `lkbench --json` into a Markdown table, and a picture of its latency distributions."""

import argparse
import itertools
import json
import sys
from decimal import Decimal
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

Case = dict[str, Any]

OURS, PEER = "#1f6fb4", "#d9822b"


def is_case(line: object) -> bool:
    if not isinstance(line, dict):
        return False
    times = [line.get("ours_us"), *([line.get("peer_us"), line.get("speedup")] if line.get("peer") else [])]
    names = [line.get("case"), line.get("device")]
    return all(isinstance(time, int | float) for time in times) and all(isinstance(n, str) for n in names)


def read_cases(path: Path) -> list[Case]:
    cases = []
    for number, line in enumerate(path.read_text(encoding="utf-8-sig").splitlines(), 1):
        if not line.strip():
            continue
        try:
            case = json.loads(line)
        except json.JSONDecodeError:
            case = None
        if not is_case(case):
            raise ValueError(f"line {number} is not a whole line of lkbench --json")
        if "flaw" in case:
            raise ValueError(f"{title(case)} has a flaw: {case['flaw']}")
        cases.append(case)
    if not cases:
        raise ValueError("there are no cases")
    return cases


def device_of(cases: list[Case]) -> str:
    """idle/cpu is on the CPU in any run."""
    devices = dict.fromkeys(case["device"] for case in cases if case["case"] != "idle/cpu")
    if len(devices) > 1:
        raise ValueError(f"the cases are from several devices: {', '.join(devices)}")
    return str(next(iter(devices), "CPU"))


def title(case: Case, quote: str = "") -> str:
    names = [case[key] for key in ("case", "neighbour") if key in case]
    return " beside ".join(quote + name + quote for name in names)


def rounded(value: float, digits: int = 3) -> str:
    """To that many significant digits, without an exponent."""
    return f"{Decimal(f'{value:.{digits - 1}e}'):,f}"


def figure_of(case: Case, key: str) -> str:
    """A figure that misses its goal gets the digits that show it."""
    for digits in range(3, 7):
        text = rounded(case[key], digits)
        if case.get(f"{key}_met", True) or float(text.replace(",", "")) != case[f"{key}_goal"]:
            break
    return text


def goal_of(case: Case, key: str) -> str:
    goal = f"{case[f'{key}_goal']:,g}"
    words = {"speedup": f"{goal}×", "ours_us": f"{goal} µs"}.get(key)
    if key not in case:
        return f"{words or key}, not measured"
    words = words or f"`{key}` {figure_of(case, key).removesuffix('.0')} (goal {goal})"
    return f"{words}, {'met' if case[f'{key}_met'] else '**missed**'}"


def row_of(case: Case) -> dict[str, str]:
    has_peer = case.get("peer") is not None
    goals = sorted(key.removesuffix("_goal") for key in case if key.endswith("_goal"))
    return {
        "Case": title(case, "`"),
        "lkd": figure_of(case, "ours_us"),
        "Fastest peer": f"{rounded(case['peer_us'])}, {case['peer']}" if has_peer else "",
        "Ratio": f"{figure_of(case, 'speedup')}×" if has_peer else "",
        "Goals": "; ".join(goal_of(case, key) for key in goals),
        "lkd on the CPU": rounded(case["cpu_us"]) if "cpu_us" in case else "",
        "Remark": case.get("remark") or "",
    }


def table_of(cases: list[Case]) -> str:
    rows = [row_of(case) for case in cases]
    columns = [column for column in rows[0] if any(row[column] for row in rows)]
    lines = [columns, *([row[column] for column in columns] for row in rows)]
    texts = [f"| {' | '.join(cells)} |" for cells in lines]
    return "\n".join([texts[0], "|---" * len(columns) + "|", *texts[1:]])


def draw_spread(axes: Axes, height: float, at: dict[str, float], colour: str) -> None:
    axes.hlines(height, at["1"], at["99"], colour, linewidth=1)
    axes.hlines(height, at["25"], at["75"], colour, linewidth=5)
    axes.plot(at["50"], height, "|", color=colour, markersize=9)
    axes.plot(at["99.9"], height, ".", color=colour, markersize=4)


def draw(cases: list[Case], device: str, path: Path) -> None:
    timed = (case for case in cases if "percentiles_us" in case)
    # A case for the median and one for the 99th percentile may share their samples.
    shown = [next(alike) for _, alike in itertools.groupby(timed, lambda case: case["percentiles_us"])]
    if not shown:
        raise ValueError("no case has percentiles, which take 1,000 timed jobs: give lkbench more --seconds")
    figure = Figure(figsize=(9, 1.6 + 0.32 * len(shown)), dpi=110, layout="constrained")
    axes = figure.subplots()
    legend = {"lkd": OURS}
    for row, case in enumerate(shown):
        draw_spread(axes, row - 0.17, case["percentiles_us"], OURS)
        if "peer_percentiles_us" in case:
            draw_spread(axes, row + 0.17, case["peer_percentiles_us"], PEER)
            legend["The fastest peer"] = PEER
    axes.set(xscale="log", ylim=(len(shown) - 0.5, -0.5), title=f"Latency ({device})")
    axes.set_xlabel("µs. The line: 1st to 99th percentile. The bar: quartiles and median. The dot: 99.9th.")
    axes.set_yticks(range(len(shown)), [title(case) for case in shown])
    axes.xaxis.set_major_formatter("{x:,g}")
    axes.grid(axis="x", which="both", alpha=0.25)
    patches = [Patch(color=colour, label=name) for name, colour in legend.items()]
    axes.legend(handles=patches, loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    figure.savefig(path)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench publish", description=__doc__)
    parser.add_argument("run", type=Path, help="a file with what lkbench --json printed")
    parser.add_argument("picture", type=Path, nargs="?", help="where to draw, as in latency.png")
    arguments = parser.parse_args()
    try:
        cases = read_cases(arguments.run)
        device = device_of(cases)
        if arguments.picture:
            draw(cases, device, arguments.picture)
    except (OSError, ValueError) as error:
        parser.exit(2, f"publish: {error}\n")
    caption = f"{device}. Times are in µs: medians, or 99th percentiles where a case's name ends in `-p99`."
    sys.stdout.buffer.write(f"{caption}\n\n{table_of(cases)}\n".encode())


if __name__ == "__main__":
    main()
