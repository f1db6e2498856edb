"""Writes the names of the languages' standard libraries, which an answer may use unflagged.

Run it from the repository's root after `npm ci`, with a JDK, Go, Ruby, PHP and Rust's
documentation (`rustup component add rust-docs`) installed.

The result is a Bloom filter of `ENDING:NAME`, read by crate/context/src/check/standard.rs. Names of
one word are left out, since a model invents those as readily as it recalls them.
"""

import importlib
import inspect
import pkgutil
import re
import subprocess
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

OUTPUT = Path("crate/context/src/check/standard.bin")
BITS_PER_NAME = 14
PROBES = 10
COMPOUND = re.compile(r"(?=.*(?:[A-Za-z0-9]_[A-Za-z0-9]|[a-z0-9][A-Z]|[A-Z]{2}[a-z]))[A-Za-z]\w*")


def output_of(*command: str) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def matches(pattern: str, files: Iterable[Path]) -> Iterator[str]:
    for file in files:
        yield from re.findall(pattern, file.read_text(encoding="utf-8"), re.MULTILINE)


def python() -> Iterator[str]:
    # These draw windows or act when imported, or serve only Python's own development.
    skipped = {"antigravity", "distutils", "ensurepip", "idlelib", "lib2to3", "pydoc_data", "this"}
    skipped |= {"encodings", "test", "tkinter", "turtle", "turtledemo"}
    pending = sorted(sys.stdlib_module_names - skipped)
    while pending:
        name = pending.pop()
        if re.search(r"(^|\.)(_|tests?$)", name):
            continue
        try:
            module = importlib.import_module(name)
        except ImportError:
            continue  # It is another system's.
        pending += [f"{name}.{it.name}" for it in pkgutil.iter_modules(vars(module).get("__path__", []))]
        for key, value in vars(module).items():
            yield key
            if inspect.isclass(value) and not key.startswith("_"):
                yield from dir(value)


def javascript() -> Iterator[str]:
    language = Path("node_modules/typescript/lib")
    files = [*language.glob("lib.es*.d.ts"), *Path("node_modules/@types/node").rglob("*.d.ts")]
    declared = r"^\s*(?:(?:export|declare|abstract|static|readonly|get|const|var|class|interface|function) )*"
    yield from matches(declared + r"(\w+)\??(?:[(<:]| \{| extends)", files)
    # The browser's properties and constants would double the whole.
    yield from matches(r"^(?:declare var |declare function |    (?=\w+[(<]))(\w+)", [language / "lib.dom.d.ts"])


def java() -> Iterator[str]:
    home = re.search(r"java\.home = (.*)", subprocess.getoutput("java -XshowSettings -version"))
    assert home, "java does not tell its home"
    listing = output_of("jimage", "list", f"{home[1]}/lib/modules")
    packages = r"java/(?!awt|applet|beans|rmi)\w+|javax/(?:crypto|net|sql)"
    paths = re.findall(rf"^ +((?:{packages})/[\w/]+(?:\$[A-Z]\w*)?)\.class$", listing, re.MULTILINE)
    for declaration in output_of("javap", "-protected", *paths).split("Compiled from"):
        if re.search(r"^public ", declaration, re.MULTILINE):
            yield from re.findall(r"\w+", declaration)


def go() -> Iterator[str]:
    api = Path(output_of("go", "env", "GOROOT").strip()) / "api"
    declared = r"^pkg (?!syscall|debug|go/)[\w/]+, (?:func|type \w+ \w+,|type|var|const|method \(.*?\)) (\w+)"
    return matches(declared, api.glob("go1*.txt"))


def rust() -> Iterator[str]:
    std = Path(output_of("rustc", "--print", "sysroot").strip()) / "share/doc/rust/html/std"
    pages = [page for page in std.rglob("*.*.html") if not {"intrinsics", "simd"} & set(page.parts)]
    assert pages, "Rust's documentation is not installed"
    yield from (page.name.split(".")[1] for page in pages)
    yield from matches(r'id="(?:method|tymethod|variant)\.(\w+)', pages)


def ruby() -> list[str]:
    script = """
        %w[csv date fileutils json logger net/http openssl securerandom set tempfile time uri yaml]
          .each { |library| require library }
        ObjectSpace.each_object(Module) do |it|
          puts it.constants(false), it.instance_methods(false), it.singleton_methods(false)
        end"""
    return re.findall(r"\w+", output_of("ruby", "--disable-did_you_mean", "-e", script))


def php() -> list[str]:
    script = """
        echo join(' ', get_defined_functions()['internal']);
        foreach ([...get_declared_classes(), ...get_declared_interfaces()] as $class) {
            echo " $class ", join(' ', get_class_methods($class));
        }"""
    return re.findall(r"\w+", output_of("php", "-r", script))


LIBRARIES: dict[str, Callable[[], Iterable[str]]] = {
    "go": go,
    "java": java,
    "js": javascript,
    "php": php,
    "py": python,
    "rb": ruby,
    "rs": rust,
}


def positions(key: str, bits: int) -> Iterator[int]:
    """The two halves of the key's 64-bit FNV-1a hash give all of its probes."""
    value = 0xCBF29CE484222325
    for byte in key.encode():
        value = (value ^ byte) * 0x100000001B3 % 2**64
    step, start = divmod(value, 2**32)
    return ((start + probe * step) % bits for probe in range(PROBES))


def main() -> None:
    warnings.simplefilter("ignore", DeprecationWarning)
    keys: list[str] = []
    for ending, library in LIBRARIES.items():
        names = {name for name in library() if COMPOUND.fullmatch(name)}
        print(f"{ending}: {len(names)} names")
        keys += [f"{ending}:{name}" for name in names]
    bloom = bytearray(len(keys) * BITS_PER_NAME // 8)
    for key in keys:
        for position in positions(key, 8 * len(bloom)):
            bloom[position // 8] |= 1 << position % 8
    OUTPUT.write_bytes(bloom)
    print(f"{len(keys)} names in {len(bloom)} bytes")


if __name__ == "__main__":
    main()
