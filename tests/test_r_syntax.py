"""The reader of R code agrees with R's own parser."""

from pathlib import Path

import pytest

from r_projects import run_r
from rparity_reference.installation import find_r_home
from rparity_reference.scripts.syntax import ABSENT, Call, Function, NotR, Symbol, Text, digest, parse

# For each file, a line with the first line and the shape of each statement, or "invalid".
SHAPES = r"""
word <- function(text) gsub("[^!-~]|\\\\", "", text, useBytes = TRUE)
members <- function(node) {
  labels <- if (is.null(names(node))) character(length(node)) else word(names(node))
  paste(sprintf("%s=%s", labels, vapply(seq_along(node), function(i) shape(node[i]), "")), collapse = ",")
}
shape <- function(box) {
  if (identical(box[[1]], quote(expr = ))) return("")
  node <- box[[1]]
  if (is.symbol(node)) return(word(as.character(node)))
  if (!is.call(node)) return(if (is.character(node) && !is.na(node)) "text" else "constant")
  parts <- as.list(node)
  head <- shape(parts[1])
  if (head == "function") return(sprintf("\\(%s)%s", members(as.list(node[[2]])), shape(parts[3])))
  if (head %in% c("$", "@", "::", ":::") && is.character(parts[3][[1]])) parts[[3]] <- as.name(parts[[3]])
  sprintf("%s(%s)", head, members(parts[-1]))
}
for (path in readLines(commandArgs(TRUE))) {
  code <- tryCatch(parse(path, keep.source = TRUE), error = function(condition) NULL)
  lines <- vapply(attr(code, "srcref"), `[[`, 0L, 7)
  shapes <- vapply(seq_along(code), function(i) shape(as.list(code)[i]), "")
  cat(if (is.null(code)) "invalid" else paste(lines, shapes, sep = ":", collapse = " "), "\n", sep = "")
}
"""
AWKWARD = [
    "a <- b = c <<- d; 1 -> a ->> b; -a^-b ** c; -a:b %in% !c == d; ~a | b ~ c; ?a; a ? b <- c",
    "f(, a = , 'b' = 1, `c d` = 2, ... = 3, NULL = 4)[, 1][[2]][a[1]][[b[[1]]]]$`e`@g$'h'(1); 'f'(1); f()",
    "if (a) b else\nc\n{ if (a) b\n\n# no\nelse c; if (a) b\nd }\n(if (a) b\nelse c)\nif (a) b\n-1",
    "function(a, b = function() 1, ...) a + b; \\(x)\nx = 1; for (i in\n1:2)\nnext; repeat break",
    "while (a) {}; x[]; x[[]]",
    "a |> f(1) |> g(b = _); a$\nb; a +\n\n# no\nb\n+c; a[\n1\n]; f(a\n+ b, c\n= 1); d[, a := 1]; a::b(1); {}",
    '\'#\'; "a\\"\n#"; r\'(a")\'; R"--[a]"]--"; r"{a}"; `a\\`b`; a %#% b; r <- 1',
    "1e-3L; 0xFFL; 0x1.8p-1; .5; 1.; 2i; ..1; .a; a.1_b; TRUE; T; NA_character_; été <- 1; a<-1; a< -1",
    "",
    "# Only a comment",
    *"f(|a b|{ a )|if (a) b\nelse c|'open|a[[1]|function(1) 1|a +|x$1|for (i 1:2) a|a %b|}".split("|"),
]


def word(text):
    return "".join(letter for letter in text if "!" <= letter <= "~" and letter != "\\")


def members(names, nodes):
    return ",".join(f"{word(name)}={shape(node)}" for name, node in zip(names, nodes, strict=True))


def shape(node):
    match node:
        case Symbol(name):
            return word(name)
        case Call(head, arguments, names):
            return f"{shape(head)}({members(names, arguments)})"
        case Function(parameters, defaults, body):
            return f"\\({members(parameters, defaults)}){shape(body)}"
    return "" if node == ABSENT else "text" if isinstance(node, Text) else "constant"


def shapes(path):
    try:
        return " ".join(f"{line}:{shape(node)}" for line, node in parse(path.read_text("utf-8")))
    except NotR:
        return "invalid"


def assert_read_as_r_does(paths, monkeypatch):
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    Path("shapes.R").write_text(SHAPES)
    Path("paths.txt").write_text("".join(f"{path}\n" for path in paths))
    expected = run_r("shapes.R", "paths.txt").splitlines()
    for path, line in zip(paths, expected, strict=True):
        assert shapes(path).split() == line.split(), path


@pytest.mark.needs("R")
def test_awkward_and_invalid_code(project, monkeypatch):
    paths = [project / f"{number}.R" for number in range(len(AWKWARD))]
    for path, code in zip(paths, AWKWARD, strict=True):
        path.write_text(code + "\n", "utf-8")
    assert [shapes(path) for path in paths].count("invalid") == 12
    assert_read_as_r_does(paths, monkeypatch)


@pytest.mark.needs("R")
def test_the_r_files_that_come_with_r_and_its_packages(project, monkeypatch):
    paths = [path for path in sorted(find_r_home().rglob("*.[Rr]")) if path.read_bytes().isascii()]
    assert len(paths) > 20
    assert_read_as_r_does(paths[:: len(paths) // 300 + 1], monkeypatch)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("1", "1L"),
        ("a", "'a'"),
        ("'\\n'", "'\\\\n'"),
        ("'\\n'", "r'(\\n)'"),
        ("a\n-b", "a - b"),
        ("f(a = 1)", "f(1)"),
    ],
)
def test_code_that_means_something_else_has_another_digest(one, other):
    assert digest(*(node for _, node in parse(one))) != digest(*(node for _, node in parse(other)))
