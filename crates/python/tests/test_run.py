"""`run` and `load`, held against the command."""

import html
import io
import json
import logging
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from pandas.testing import assert_frame_equal

import bpcast

TABLES = ["forecasts", "next", "configs", "trials"]


def assert_holds(csv, table):
    """Bit for bit."""
    dates = [name for name in table if table[name].dtype.kind == "M"]
    written = pd.read_csv(csv, parse_dates=dates)
    assert_frame_equal(table, written, check_dtype=False, check_exact=True)


def test_a_frame_gives_the_bits_of_the_command_on_its_file(prices, command):
    prices.to_csv("data.csv", index=False)
    screen = command("run", "data.csv", "--out", "out", "--set", "title=Mine", "--set", "trading={}")
    results = bpcast.run(data=prices, title="Mine", trading={})
    assert {path.stem for path in Path("out").glob("*.csv")} == set(results.tables) >= {*TABLES, "trading"}
    for name in results.tables:
        assert_holds(f"out/{name}.csv", getattr(results, name))
    assert results.summary == json.loads(Path("out/summary.json").read_text())
    assert str(results) == screen.strip() and screen.strip().endswith(results.verdict)


def test_nothing_is_written_or_printed_without_out(prices, small, capfd):
    assert bpcast.run(small, prices, progress=False).folder is None
    assert list(Path().iterdir()) == [] and capfd.readouterr() == ("", "")


def test_out_is_the_commands_own_folder(prices, command):
    prices.to_csv("prices.csv", index=False)
    command("run", "prices.csv", "--out", "theirs")
    results = bpcast.run("prices.csv", out=Path("ours"))
    assert Path("ours/manifest.json").read_text() == Path("theirs/manifest.json").read_text()
    assert results.files and all(
        Path("ours", name).read_bytes() == data for name, data in results.files.items()
    )


def test_a_folder_made_from_frames_verifies_until_their_copy_changes(prices, small, command):
    other = prices.set_index("date")["volume"].tz_localize("Asia/Shanghai").rename("close")
    data = {"source": prices.assign(code=pd.Categorical(["007"] * 400)), "inputs": {"a/b": other}}
    bpcast.run(small, data, out="out", features={"extra": ['"a/b"']})
    Path("out").rename("moved")
    assert command("verify", "moved").startswith("Verified")
    prices.assign(close=prices["close"] + 1, code="007").to_parquet("moved/data.parquet")
    assert "changed data" in command("verify", "moved", code=1)


def test_new_data_in_a_folder_leaves_the_earlier_results_whole(prices, small, command):
    bpcast.run(small, prices, out="out")
    bpcast.run(small, pl.concat([pl.from_pandas(prices[:100]), pl.from_pandas(prices[100:])]), out="out")
    assert not Path("out/.history").exists()
    bpcast.run(small, prices[:300], out="out")
    assert command("verify", "out/.history/0001").startswith("Verified")
    with pytest.raises(ValueError, match="the data is among this folder's results"):
        bpcast.run("out/experiment.toml", out="out")


def test_a_file_a_dict_and_keywords_are_one_experiment(prices, small):
    Path("study.toml").write_text(
        "data.source = 'absent.csv'\nfeatures.lags = 3\nnetwork.hidden = [2, 3]\ntraining.epochs = 99"
    )
    expected = bpcast.run(small, prices).forecasts
    dotted = {
        "data.source": prices,
        "features.lags": np.int64(3),
        "network.hidden": pd.Index([2, 3]),
        "seed": None,
    }
    for experiment, data in [(Path("study.toml"), prices), (dotted, None)]:
        results = bpcast.run(experiment, data, training=small["training"])
        assert_frame_equal(results.forecasts, expected, check_exact=True)
    assert not bpcast.run(small, prices, seed=2).forecasts.equals(expected)


def test_a_dict_of_columns_is_data_and_any_other_is_the_section(prices, small):
    expected = bpcast.run(small, prices[["date", "volume"]]).forecasts
    assert bpcast.run(small, {"date": prices["date"], "volume": list(prices["volume"])}).forecasts.equals(
        expected
    )
    assert bpcast.run(small | {"data": prices}, {"column": "volume"}).forecasts.equals(expected)


def test_dates_may_be_given_as_dates(prices, small):
    day = prices["date"][350]
    for first in [day, day.date(), day.to_datetime64()]:
        assert bpcast.run(small, prices, split={"test": first}).forecasts["date"][0] == day


def test_polars_in_gives_polars_out_with_the_same_cells(prices, small):
    grid = {"algorithm": ["bp", "trainlm"], "batch": [1, 8], "loss": ["squared", "absolute"]}
    ours, theirs = (bpcast.run(small, data, training=grid) for data in [pl.from_pandas(prices), prices])
    assert ours.forecasts.schema["date"] == pl.Date and ours.configs["batch"].null_count() == 2
    for name in TABLES:
        assert_frame_equal(
            ours.tables[name].to_pandas(), theirs.tables[name], check_dtype=False, check_exact=True
        )


def test_the_threads_change_nothing(prices, small):
    one, *others = (bpcast.run(small, prices, n_jobs=n_jobs).files for n_jobs in [1, 3, -1, -2])
    assert all(files == one for files in others)


def test_a_model_forecasts_as_the_command_does_however_it_was_kept(prices, small, command):
    results = bpcast.run(small, prices[:350], forecast={"horizon": 3}, out="out")
    assert_frame_equal(results.model.predict(prices[:350]), results.next, check_exact=True)
    results.model.save("copy.json")
    prices.to_csv("data.csv", index=False)
    printed = command("predict", "copy.json", "data.csv")
    for model in [
        results.model,
        bpcast.load("out"),
        bpcast.load("copy.json"),
        pickle.loads(pickle.dumps(results)).model,
    ]:
        assert_holds(io.StringIO(printed), pickle.loads(pickle.dumps(model)).predict(prices))
    assert isinstance(results.model.predict(pl.from_pandas(prices)), pl.DataFrame)


def test_a_model_asks_for_its_inputs_and_aligns_them_as_it_learnt_to(prices, small):
    vix = prices.set_index("date")["volume"].rename("close")
    data = {"source": prices, "inputs": {"vix": {"source": vix, "same_day": True}}}
    results = bpcast.run(small, data, features={"extra": ["vix"]})
    with pytest.raises(ValueError, match='also needs the series "vix"'):
        results.model.predict(prices)
    assert_frame_equal(results.model.predict(prices, inputs={"vix": vix}), results.next, check_exact=True)


@pytest.mark.parametrize(
    "form", [pd.DataFrame, pl.from_pandas, lambda frame: frame.set_index("date")["forecast"]]
)
def test_a_rival_frame_is_judged_as_its_file_is(prices, small, command, form):
    guess = pd.DataFrame(
        {"date": prices["date"], "forecast": prices["close"].rolling(3).mean().shift()}
    ).dropna()
    guess.to_csv("guess.csv", index=False)
    results = bpcast.run(
        small, prices, rivals={"trials": form(guess)}, out="out", output={"format": "parquet"}
    )
    assert (
        results.summary
        == bpcast.run(small, prices, rivals={"trials": "guess.csv"}, title=results.summary["title"]).summary
    )
    table = pd.read_csv(io.BytesIO(results.files["tables/comparison.csv"]), index_col=0)
    error = (guess["forecast"] - prices["close"])[-60:]
    assert table.loc["trials", "RMSE"] == pytest.approx(np.sqrt(np.mean(error**2)), rel=1e-3)
    assert command("verify", "out").startswith("Verified")
    with pytest.raises(ValueError, match='"short" has no forecast for 2021-07-13'):
        bpcast.run(small, prices, rivals={"short": form(guess[:-1])})


def test_another_runs_forecasts_are_a_rival_in_a_panel_or_without_dates(prices, small):
    for data in ["builtin:panel", prices["close"].to_numpy()]:
        other = bpcast.run(small, data, forecast={"horizon": 2}, seed=2)
        results = bpcast.run(small, data, forecast={"horizon": 2}, rivals={"other seed": other.forecasts})
        assert "other seed" in results.report and "other seed" not in other.report


def test_a_notebook_shows_the_report(prices, small):
    results = bpcast.run(small, prices, title='"A" & <B>')
    shown = html.unescape(results._repr_html_().split('srcdoc="')[1].split('"')[0])
    assert shown.replace('<base href="about:srcdoc">', "") == results.report != shown


def test_a_symbol_left_out_is_a_warning_at_the_callers_line_and_a_finding_is_logged(prices, small, caplog):
    split = prices.assign(symbol="A", close=prices["close"].where(prices.index < 200, prices["close"] / 2))
    with pytest.warns(UserWarning, match="B is left out") as caught:
        results = bpcast.run(small, pd.concat([split, prices[:3].assign(symbol="B")]))
    assert caught[0].filename == __file__ and results.model.symbols == ["A"]
    assert any(
        "unadjusted split" in text for _, level, text in caplog.record_tuples if level == logging.WARNING
    )


def test_notes_in_chinese_are_as_loud_as_in_english(prices, small, caplog):
    holed = pd.concat(
        [prices.assign(symbol=name, close=prices["close"].mask(prices.index == 7)) for name in "ABCDEFG"]
    )
    counts = []
    for language in ["en", "zh"]:
        caplog.clear()
        bpcast.run(small, holed, report={"language": language})
        counts.append(sum(record.levelno == logging.WARNING for record in caplog.records))
    assert counts == [6, 6]


def test_a_table_that_was_not_made_is_named(prices, small):
    with pytest.raises(AttributeError, match="no 'trials'; their tables are configs"):
        _ = bpcast.run(small, prices, output={"trials": False}).trials


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"network": {"hiden": 4}}, "did you mean `network.hidden`"),
        ({"hidden": 4}, "did you mean `network.hidden`"),
        ({"network": {"hidden": 0}}, "`network.hidden` cannot be 0"),
        ({"network": {"hidden": [4, None]}}, "cannot be None"),
        ({"network": {"hidden": {4, 8}}}, "cannot be {"),
        ({"seed": 2**70}, r"below 2\*\*63"),
        ({"training": {"learning_rate": np.nan}}, "cannot be nan"),
        ({"training": {"learning_rate": 1e9}}, "diverged"),
        ({"data": "absent.csv"}, "cannot read absent.csv"),
        ({"data": None}, "`data.source` is missing"),
        ({"data": [1.0, 2.0]}, "rows"),
        ({"experiment": "absent.toml"}, "cannot be read"),
        ({"experiment": "study.tml"}, "no experiment file"),
        ({"experiment": None, "data": None}, "nothing to run"),
        ({"n_jobs": 0}, "n_jobs"),
        ({"out": __file__}, "the results need a folder"),
    ],
)
def test_bad_input_is_a_value_error_with_its_fix(prices, small, arguments, message):
    with pytest.raises(ValueError, match=f"(?s){message}.*\n help: |help: .*{message}"):
        bpcast.run(**{"experiment": small, "data": prices} | arguments)


def test_a_damaged_model_is_refused():
    Path("model.json").write_text('{"format_version": 2}')
    with pytest.raises(ValueError, match="not a bpcast model"):
        bpcast.load("model.json")


def test_the_command_has_its_version_and_exit_codes(command):
    assert command("--version") == f"bpcast {bpcast.__version__}\n"
    assert "Usage: bpcast" in command("walk", code=2)
