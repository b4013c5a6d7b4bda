"""The declarations of the kinds and of the types of object, with those of the stored module's kernels."""

import json
import operator
import subprocess

import facts

ALLOWANCES = {
    "choices": facts.grows,
    "min": operator.ge,
    "max": operator.le,
    "required": operator.ge,
    "varies": operator.le,
}


def without(entry, *keys):
    return {key: value for key, value in entry.items() if key not in ("name", "summary", *keys)}


def describe(folder):
    script = 'lkctl module load "$0" >/dev/null && lkctl kinds --json'
    command = ["lkd", "--backend", "cpu", "--sms", "1", "--", "sh", "-c", script, folder / "modules/forms.c"]
    answer = json.loads(subprocess.check_output(command))
    found = {}
    for sort, declarations in (("kind", answer["kinds"]), ("type", answer["types"])):
        for declaration in declarations:
            owner = f"{sort} {declaration['name']}"
            found[owner] = without(declaration, "arguments", "results")
            for argument in declaration["arguments"]:
                found[f"{owner}({argument['name']})"] = without(argument)
            for index, result in enumerate(declaration["results"]):
                # A completion has a job's results by their places.
                place = {"index": index} if sort == "kind" else {}
                found[f"{owner}.{result['name']}"] = without(result) | place
    return found


def check(file):
    then, now = facts.load(file), describe(file.parent)
    yield from facts.breaks(then, now, ALLOWANCES)
    yield from facts.newly_required(then, now)


def record(file):
    facts.save(file, describe(file.parent))
