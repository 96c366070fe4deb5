"""Which recording answers for R, and when none may. The recordings here are made up."""

import msgspec
import pytest

from rparity.core.roles import Signature
from rparity.oracles import saved
from rparity.oracles.project import slug
from rparity.oracles.replay import Replay
from rparity.oracles.saved import Claim, Key, Notes
from rparity_fixtures import CouldNotCheck
from rparity_reference.recording import Entry, Header, Recording
from verdict.making import answer, case

KEY = Key("f.R:f", "port.py:f", "options", "data")
PUBLIC, PRIVATE = case([1, 2]), case([3, 4])
STALE = {"sources": {"f.R": "the digest of an earlier text"}}


def key(**changes):
    return msgspec.structs.replace(KEY, **changes)


def record(root, of=KEY, number=1, private=False, name=None, version=2, **header):
    """Write a recording in which R answers `number`, and return its file's name."""
    fields = {"call": of.against, "runtime": "R 4", "platform": "", "packages": {"a": "1", "b": "1"}} | header
    entries = {"id": Entry((PRIVATE if private else PUBLIC).hash, answer([number]))}
    claim = Claim(of, Signature(("x",), {"x": "actual"}), (), 1, 1)
    notes = msgspec.to_builtins(Notes(claim)) if version == 2 else {}
    name = name or (of.file_name if version == 2 else slug(of.against))
    Recording(Header(**fields), entries, notes=notes).write(saved.folders(root)[private] / name)
    return name


def replayed(root, *cases, of=KEY):
    return [outcome.values[0] for outcome in Replay(of, root, {}).answer(cases)]


def test_a_recording_answers_the_inputs_that_it_holds_and_no_others(tmp_path):
    record(tmp_path)
    assert replayed(tmp_path, PUBLIC) == [1]
    with pytest.raises(CouldNotCheck, match="is new or has changed"):
        replayed(tmp_path, PUBLIC, PRIVATE)


@pytest.mark.parametrize(
    ("recorded", "said"),
    [
        ({"of": key(against="g.R:g")}, "there is no recording of it"),
        ({"of": key(options="others")}, "recorded, but not with these options"),
        ({"call": "g.R:g"}, "is a recording of g.R:g"),
        (STALE, "is stale: f.R has changed"),
    ],
)
def test_a_recording_of_something_else_is_refused(tmp_path, recorded, said):
    record(tmp_path, **recorded)
    with pytest.raises(CouldNotCheck, match=said):
        replayed(tmp_path, PUBLIC)


def test_a_recording_that_was_edited_is_refused(tmp_path):
    path = tmp_path / "parity" / record(tmp_path)
    path.write_text(path.read_text().replace("R 4", "R 5"))
    with pytest.raises(CouldNotCheck, match="was edited"):
        replayed(tmp_path, PUBLIC)


@pytest.mark.parametrize(("against", "is_suggested"), [("Metrics::rmsee", True), ("Metrics.R:rmse", False)])
def test_a_built_in_reference_is_suggested_for_a_packages_function_alone(tmp_path, against, is_suggested):
    with pytest.raises(CouldNotCheck) as raised:
        replayed(tmp_path, of=key(against=against))
    assert ("Did you mean" in str(raised.value)) is is_suggested


@pytest.mark.parametrize("header", [{}, {"packages": {"a": "1", "c": "2"}}])
def test_a_private_part_of_the_same_code_answers_too(tmp_path, header):
    record(tmp_path)
    record(tmp_path, number=2, private=True, **header)
    assert replayed(tmp_path, PUBLIC, PRIVATE) == [1, 2]


def test_a_private_part_may_be_all_that_there_is(tmp_path):
    record(tmp_path, private=True)
    assert replayed(tmp_path, PRIVATE) == [1]


@pytest.mark.parametrize(
    "header", [STALE, {"runtime": "R 3"}, {"call": "g.R:g"}, {"packages": {"a": "1", "b": "2"}}]
)
def test_a_private_part_of_other_code_answers_nothing(tmp_path, header):
    record(tmp_path)
    record(tmp_path, private=True, **header)
    assert replayed(tmp_path, PUBLIC) == [1]
    with pytest.raises(CouldNotCheck, match="is new or has changed"):
        replayed(tmp_path, PRIVATE)


def test_a_pairs_own_recording_is_chosen_even_if_it_is_stale(tmp_path):
    record(tmp_path, key(port="other"))
    assert record(tmp_path, **STALE) == saved.find(KEY, tmp_path)


@pytest.mark.parametrize("port", "abcdef")  # It goes into the files' names, whose order must not decide.
@pytest.mark.parametrize(
    ("better", "worse", "header"),
    [
        ({"port": "x", "data": "x"}, {}, STALE),
        ({"port": "x"}, {"port": KEY.port, "data": "x"}, {}),
    ],
)
def test_of_other_pairs_recordings_a_fresh_one_is_chosen_and_then_one_of_the_same_data(
    tmp_path, port, better, worse, header
):
    record(tmp_path, key(**{"port": port} | worse), **header)
    assert record(tmp_path, key(**better)) == saved.find(KEY, tmp_path)


def test_of_recordings_of_other_data_that_of_the_same_port_is_chosen(tmp_path):
    for port in "abc":
        record(tmp_path, key(port=port, data="x"))
    assert record(tmp_path, key(data="x")) == saved.find(KEY, tmp_path)


@pytest.mark.parametrize("scope", ["", "clean"])
def test_a_recording_that_was_narrowed_in_another_way_comes_last(tmp_path, scope):
    record(tmp_path, key(scope="zeros"))
    assert record(tmp_path, key(port="x", scope=scope)) == saved.find(key(scope="clean"), tmp_path)


def test_a_file_is_not_chosen_by_its_name_alone(tmp_path):
    record(tmp_path, key(against="g.R:g"), name=key(port="a").file_name)
    record(tmp_path, version=1, name=key(port="b").file_name)
    assert saved.find(KEY, tmp_path) is None


def test_a_version_1_recording_gives_way_only_to_a_newer_one_of_the_same_data(tmp_path):
    old = record(tmp_path, version=1)
    assert saved.find(KEY, tmp_path) == old
    record(tmp_path, key(data="x"))
    assert saved.find(KEY, tmp_path) == old
    assert record(tmp_path, key(port="x")) == saved.find(KEY, tmp_path)
