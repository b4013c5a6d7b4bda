"""The built library's ABI, as libabigail finds it in the debug information."""

import os
import re
import subprocess
import tempfile
from pathlib import Path
from xml.etree import ElementTree

import headers

ABIDW = """abidw --no-architecture --no-comp-dir-path --no-corpus-path --no-elf-needed
    --no-parameter-names --no-show-locs --type-id-style hash"""


def exported(corpus):
    """By name: abidw goes by address, and finds none for a function that was folded into its twin."""
    declared = {each.get("name"): each for each in corpus.iter("function-decl")}
    for symbol in corpus.findall("elf-function-symbols/*"):
        name = symbol.get("name")
        function = declared[name]
        function.attrib = {"name": name, "elf-symbol-id": f"{name}@@{symbol.get('version')}"}
        yield function


def describe():
    """
    The exported functions and the types that they reach, without the insides of opaque ones or any path.
    abidw's --drop-private-types goes by the headers' paths, and drops every struct if they differ.
    """
    corpus = ElementTree.fromstring(subprocess.check_output([*ABIDW.split(), os.environ["LK_TEST_LIBRARY"]]))
    opaque = re.findall(r"typedef struct (\w+) \1;", headers.public_text("lk.h"))
    types = {each.get("id"): each for each in corpus.findall("abi-instr/*[@id]")}
    reached = list(exported(corpus))
    for each in reached:
        if each.tag == "class-decl" and each.get("name") in opaque:
            del each[:]
            each.attrib.pop("size-in-bits", None)
            each.set("is-declaration-only", "yes")
        reached += [types.pop(part.get("type-id")) for part in each.iter() if part.get("type-id") in types]
    del corpus[1:]
    ElementTree.SubElement(corpus, "abi-instr", {"address-size": "64", "path": "liblk"}).extend(reached)
    ElementTree.indent(corpus)
    return corpus


def text_of(corpus):
    return ElementTree.tostring(corpus).replace(b'"', b"'") + b"\n"


def room(corpus):
    """Where each struct's `reserved` begins."""
    return {
        struct.get("name"): int(member.get("layout-offset-in-bits"))
        for struct in corpus.iter("class-decl")
        for member in struct.findall("data-member/var-decl[@name='reserved']/..")
    }


def hide(corpus, reserved):
    """Takes out the fields from there on. A suppression would hide the struct's other changes with them."""
    for struct in corpus.iter("class-decl"):
        begin = reserved.get(struct.get("name"))
        for member in struct.findall("data-member") if begin else []:
            if int(member.get("layout-offset-in-bits")) >= begin:
                struct.remove(member)


def check(file):
    then, now = ElementTree.parse(file).getroot(), describe()
    reserved = room(then)
    with tempfile.TemporaryDirectory() as scratch:
        for name, corpus in (("then", then), ("now", now)):
            hide(corpus, reserved)
            Path(scratch, name).write_bytes(text_of(corpus))
        command = [
            "abidiff",
            "--no-default-suppression",
            "--no-added-syms",
            "--leaf-changes-only",
            "then",
            "now",
        ]
        outcome = subprocess.run(command, cwd=scratch, capture_output=True, text=True)
    if outcome.returncode:
        yield outcome.stdout + outcome.stderr


def record(file):
    file.write_bytes(text_of(describe()))
