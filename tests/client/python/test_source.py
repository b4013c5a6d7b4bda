"""Rules for the package's source, where only some versions of Python would show a breach."""

import ast
from pathlib import Path

import lkd


def cleans_up(node):
    if isinstance(node, ast.Try):
        return node.finalbody or any(ast.unparse(each.type) == "BaseException" for each in node.handlers)
    return isinstance(node, ast.With)


def test_no_loop_stands_directly_inside_a_block_that_cleans_up():
    """_link.py says why."""
    blocks = [
        (file.name, node)
        for file in Path(lkd.__file__).parent.glob("*.py")
        for node in ast.walk(ast.parse(file.read_text()))
        if cleans_up(node)
    ]
    loops = ast.While | ast.For | ast.comprehension
    breaches = [
        (name, block.lineno) for name, block in blocks for n in ast.walk(block) if isinstance(n, loops)
    ]
    assert len(blocks) > 20 and breaches == []
