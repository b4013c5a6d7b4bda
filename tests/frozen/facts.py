"""A file with a line for each thing that an interface has: its name, a tab, and JSON."""

import json


def save(file, facts):
    file.write_text("".join(f"{name}\t{json.dumps(fact)}\n" for name, fact in facts.items()))


def load(file):
    return {
        name: json.loads(fact) for name, fact in (line.split("\t") for line in file.read_text().splitlines())
    }


def breaks(then, now, allowances):
    """Each key of a fact stays as it was, unless it has an allowance(then, now) that holds."""
    for name, fact in then.items():
        if name not in now:
            yield f"{name} is gone"
            continue
        for key, old in fact.items():
            new = now[name].get(key)
            is_same = json.dumps(old) == json.dumps(new)
            if not is_same and not (key in allowances and new is not None and allowances[key](old, new)):
                yield f"{name}: {key} is {json.dumps(new)}, and was {json.dumps(old)}"


def grows(old, new):
    return set(old) <= set(new)


def shrinks(old, new):
    return set(old) >= set(new)


def newly_required(then, now):
    """An argument, named OWNER(ARGUMENT), that old callers of its owner cannot know to give."""
    for name, fact in now.items():
        if fact.get("required") and name not in then and name.split("(")[0] in then:
            yield f"{name} is new, so it must be optional"
