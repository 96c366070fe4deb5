"""Fixture and recording files."""

import json
import math
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from rparity.catalogue.cases import make_cases
from rparity.catalogue.reference import ACTUAL_FIRST
from rparity.core.traits import TAGS, traits
from rparity_fixtures import NA, CouldNotCheck, Fixture, RValue, files, read_fixtures, suite, write_fixtures
from rparity_fixtures.fixture import DATA
from rparity_fixtures.value import encode_number
from rparity_reference.recording import SHIPPED, Recording
from rparity_reference.session import RFunction, RSession

SUITES = sorted(path.stem for path in DATA.glob("*.json"))
RECORDING = SHIPPED / "Metrics" / "f1.json"
STORED = Path(__file__).parent / "stored"
reusing_folder = settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=300)


@pytest.mark.parametrize("name", SUITES)
def test_shipped_fixtures_are_canonical_and_described(name, tmp_path):
    write_fixtures(tmp_path / "again.json", suite(name))
    assert (tmp_path / "again.json").read_bytes() == (DATA / f"{name}.json").read_bytes()
    for fixture in suite(name):
        assert fixture.purpose
        assert set() < set(fixture.tags) <= TAGS.keys()
        assert ("real" in fixture.tags) == bool(fixture.credit)


def test_tags_say_what_is_in_the_pairs():
    for case in make_cases(suite("pairs"), ACTUAL_FIRST, {}):
        found = traits(case)
        assert found & {"missing", "infinite", "empty", "single", "unequal-lengths"} <= set(case.tags), (
            case.id
        )
        assert not (found and "clean" in case.tags), case.id


@reusing_folder
@given(
    st.lists(st.floats(allow_nan=False) | st.sampled_from([NA, math.nan])), st.lists(st.none() | st.text())
)
def test_vectors_survive_a_file_bit_for_bit(tmp_path, numbers, texts):
    inputs = {"x": RValue.of(numbers), "y": RValue.of([RValue.of(texts, "character")], "list")}
    write_fixtures(tmp_path / "f.json", [Fixture("id", inputs)])
    assert read_fixtures(tmp_path / "f.json")[0].inputs == inputs


def test_files_of_format_version_1_still_open():
    [fixture] = read_fixtures(STORED / "fixtures-1.json")
    assert [encode_number(x) for x in fixture.inputs["actual"].values] == [0.1, "NA", "NaN", "-Inf"]
    [case] = make_cases([fixture], {name: name for name in fixture.inputs}, {})
    outcome = Recording.read(STORED / "recording-1.json").by_input()[case.hash]
    assert (outcome.names, outcome.values, outcome.warnings) == (("n", "label"), (4.0, "NA"), ("careful",))


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[:-40], "cut short"),
        (lambda text: "", "not valid JSON"),
        (lambda text: text.replace("[1.0]", "[0.5]", 1), "edited"),
        (lambda text: text.replace("0.1.4", "0.1.5"), "edited"),
        (lambda text: text.replace('"version":', '"version":9'), "Upgrade rparity"),
        (lambda text: text.replace('"value"', '"valeu"', 1), "unknown field `valeu`"),
        (lambda text: (DATA / "kappas.json").read_text(), "not a file of this kind"),
    ],
)
def test_a_damaged_recording_is_refused_by_name_and_cause(damage, cause, tmp_path):
    (path := tmp_path / "damaged.json").write_text(damage(RECORDING.read_text()))
    with pytest.raises(CouldNotCheck, match=f"damaged.json.*{cause}"):
        Recording.read(path)


def test_a_reformatted_recording_is_the_same_recording(tmp_path):
    (path := tmp_path / "pretty.json").write_text(
        json.dumps(json.loads(RECORDING.read_text()), indent=2), newline="\r\n"
    )
    assert Recording.read(path) == Recording.read(RECORDING)


json_values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.sampled_from(["NA", "list", "double", "", "\ud800"]),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["type", "values", "text"]), inner)
    ),
    max_leaves=4,
)


def with_one_change(content, data):
    if isinstance(content, dict | list) and content and data.draw(st.integers(0, 7)):
        key = data.draw(st.sampled_from(list(content) if isinstance(content, dict) else range(len(content))))
        content[key] = with_one_change(content[key], data)
        return content
    return data.draw(json_values)


@pytest.mark.parametrize(
    ("reader", "source"), [(Recording.read, RECORDING), (read_fixtures, DATA / "rankings.json")]
)
@reusing_folder
@given(st.data())
def test_readers_meet_any_damage_with_a_message(reader, source, tmp_path, data):
    (path := tmp_path / "fuzzed.json").write_text(
        json.dumps(with_one_change(json.loads(source.read_text()), data))
    )
    try:
        read = reader(path)
    except CouldNotCheck as error:
        assert "fuzzed.json" in str(error)  # noqa: PT017
    else:
        assert reader is read_fixtures or read == reader(source)


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    (path := tmp_path / "huge.json").touch()
    os.truncate(path, files.LARGEST_FILE + 1)
    with pytest.raises(CouldNotCheck, match="limit of 1 GiB"):
        Recording.read(path)


@pytest.mark.parametrize("mishap", [OSError(28, "No space left on device"), KeyboardInterrupt()])
def test_a_failed_write_leaves_the_old_file_and_nothing_else(mishap, tmp_path, monkeypatch):
    def fail(_):
        raise mishap

    path = Path(shutil.copy(RECORDING, tmp_path))
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises((CouldNotCheck, KeyboardInterrupt)):
        Recording.read(SHIPPED / "Metrics" / "mae.json").write(path)
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_bytes() == RECORDING.read_bytes()


def entries(vector):
    if vector.type == "list":
        return [entry for member in vector.values for entry in entries(member)]
    return ["NA" if x is None else x if isinstance(x, str) else encode_number(x) for x in vector.values]


@pytest.mark.needs("R:jsonlite")
@pytest.mark.parametrize("name", SUITES)
def test_jsonlite_reads_the_fixtures_exactly(name):
    code = """function(path) {
      read <- function(vector) {
        if (vector$type == "list") return(lapply(vector$values, read))
        lapply(vector$values, function(x) if (is.null(x) || (vector$type != "character" && x == "NA")) NA
                                          else as.vector(x, vector$type))
      }
      lapply(jsonlite::read_json(path)$cases, function(case) lapply(case$inputs, read))
    }"""
    with RSession() as session:
        [read] = session.answer(
            RFunction("read", code=code), [{"path": RValue.of_option(str(DATA / f"{name}.json"))}]
        )
    ours = [
        entry for fixture in suite(name) for vector in fixture.inputs.values() for entry in entries(vector)
    ]
    assert [x if isinstance(x, str) else encode_number(x) for x in read.values] == ours


@pytest.mark.needs("R")
def test_seeded_and_real_fixtures_are_what_their_r_code_makes():
    made = [fixture for name in SUITES for fixture in suite(name) if fixture.origin]
    assert len(made) >= 10
    with RSession() as session:
        for fixture in made:
            [outcome] = session.answer(RFunction("make", code=f"function() {fixture.origin}"), [{}])
            np.testing.assert_array_equal(
                outcome.values, np.concatenate([v.values for v in fixture.inputs.values()])
            )
