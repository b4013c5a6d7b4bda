"""The Python package's public names: what each is, how it is called, and what it has."""

import ast
import dataclasses
import enum
import functools
import inspect
import operator
import re
import textwrap
import typing

import facts

import lkd

ALLOWANCES = {
    "takes": facts.grows,
    "gives": facts.shrinks,
    "bases": facts.grows,
    "required": operator.ge,
    "by_name": operator.le,
}


def alternatives(annotation):
    """The members of a union, and of a Literal, as the source spells them."""

    def split(node):
        if isinstance(node, ast.BinOp):
            return split(node.left) + split(node.right)
        if isinstance(node, ast.Subscript) and ast.unparse(node.value) == "Literal":
            return [ast.unparse(each) for each in getattr(node.slice, "elts", [node.slice])]
        return [ast.unparse(node)]

    return split(ast.parse(getattr(annotation, "__forward_arg__", annotation), mode="eval").body)


def parameters(name, function):
    for place, each in enumerate(inspect.signature(function).parameters.values()):
        fact = {} if each.annotation is each.empty else {"takes": alternatives(each.annotation)}
        stars = {each.VAR_POSITIONAL: "*", each.VAR_KEYWORD: "**"}.get(each.kind)
        if not stars:
            fact["required"] = each.default is each.empty
            fact["by_name"] = each.kind != each.POSITIONAL_ONLY
            fact |= {} if each.kind == each.KEYWORD_ONLY else {"place": place}
            fact |= {} if fact["required"] else {"default": repr(each.default)}
        if each.name != "self":
            yield f"{name}({stars or each.name})", fact


def function_facts(name, function):
    gives = alternatives(function.__annotations__["return"])
    yield name, {"is": "coroutine" if inspect.iscoroutinefunction(function) else "function", "gives": gives}
    yield from parameters(name, function)


def is_own(value):
    """Written in the package, and not by Python, whose versions differ in what they give a class."""
    return inspect.isfunction(value) and value.__code__.co_filename.startswith(lkd.__path__[0])


def member_facts(owner, base):
    """Whether something is a field, a property or set by the constructor makes no difference to a user."""
    members = vars(base)
    for name, annotation in inspect.get_annotations(base).items():
        # A dataclass's fields have the types that its constructor takes.
        gives = {} if dataclasses.is_dataclass(base) else {"gives": alternatives(annotation)}
        if not name.startswith("_"):
            yield f"{owner}.{name}", {"is": "attribute"} | gives
    if is_own(members.get("__init__")):
        for node in ast.walk(ast.parse(textwrap.dedent(inspect.getsource(members["__init__"])))):
            is_set = isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
            if is_set and re.fullmatch(r"self\.[a-z]\w*", ast.unparse(node)):
                yield f"{owner}.{node.attr}", {"is": "attribute"}
    for name, member in members.items():
        getter = (
            member.func if isinstance(member, functools.cached_property) else getattr(member, "fget", None)
        )
        if name in ("__init__", "__repr__", "__reduce__") or name[0] == "_" and name[-2:] != "__":
            continue
        if is_own(member):
            yield from function_facts(f"{owner}.{name}", member)
        elif is_own(getter):
            gives = alternatives(getter.__annotations__["return"])
            yield f"{owner}.{name}", {"is": "attribute", "gives": gives}
        elif name[0] != "_":
            yield f"{owner}.{name}", {"is": "attribute"}


def class_facts(name, cls):
    known = [
        base for base in cls.__mro__[1:] if base.__module__ == "builtins" or base.__name__ in lkd.__all__
    ]
    yield name, {"is": "class", "bases": [base.__name__ for base in known]}
    if issubclass(cls, enum.Enum):
        yield from ((f"{name}.{member.name}", {"value": member.value}) for member in cls)
    elif typing.is_typeddict(cls):
        for key, annotation in cls.__annotations__.items():
            yield (
                f"{name}({key})",
                {"takes": alternatives(annotation), "required": key in cls.__required_keys__},
            )
    else:
        # Users make only values themselves, and a statement through a function.
        if issubclass(cls, tuple) or dataclasses.is_dataclass(cls) and cls is not lkd.Statement:
            yield from parameters(name, cls)
        if issubclass(cls, tuple):
            yield f"len({name})", {"value": len(cls._fields)}
        for base in reversed(cls.__mro__):
            if base.__module__.split(".")[0] == "lkd" and cls is not lkd.Statement:
                yield from member_facts(name, base)


def describe():
    found = {}
    for name in lkd.__all__:
        value = getattr(lkd, name)
        if not callable(value):
            found[name] = {"is": "attribute"}
            continue
        for key, fact in (class_facts if inspect.isclass(value) else function_facts)(name, value):
            found[key] = found.get(key, {}) | fact
    return found


def check(file):
    then, now = facts.load(file), describe()
    yield from facts.breaks(then, now, ALLOWANCES)
    yield from facts.newly_required(then, now)


def record(file):
    facts.save(file, describe())
